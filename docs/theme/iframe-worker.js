// The search runs in a web worker, and browsers start no worker from a page that was opened from disk.
// There, this class takes the worker's place and runs its script in a hidden frame.
if (location.protocol === "file:") {
  window.Worker = class extends EventTarget {
    constructor(script) {
      super();
      const frame = document.createElement("iframe");
      frame.hidden = true;
      document.body.append(frame);
      this.inside = frame.contentWindow;
      // A worker answers by calling its own postMessage.
      this.inside.postMessage = (data) => this.dispatchEvent(new MessageEvent("message", { data }));
      const tag = this.inside.document.createElement("script");
      tag.src = script;
      this.loaded = new Promise((resolve) => tag.addEventListener("load", resolve));
      this.inside.document.head.append(tag);
    }

    postMessage(data) {
      this.loaded.then(() => this.inside.dispatchEvent(new MessageEvent("message", { data })));
    }
  };
}
