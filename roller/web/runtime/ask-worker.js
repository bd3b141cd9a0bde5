/** Asks the service worker a question. */

/**
 * Posts a message to a service worker, and returns its reply.
 * @param {ServiceWorker | null} worker With none, no reply ever comes.
 * @param {string | EditionOrder} message
 * @returns {Promise<unknown>}
 */
export function askWorker(worker, message) {
  const { port1, port2 } = new MessageChannel();
  worker?.postMessage(message, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(data);
    };
  });
}
