/** Starts Python from the page's head, without waiting for the other modules. */
import { start } from "./python.js";

start();
