/** Types for the page alone. */

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

interface Window {
  rollerEarlyClicks?: EventTarget[];
  rollerEarlyWorker?: { worker: Worker; events: Event[] };
}
