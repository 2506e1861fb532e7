// Files that are dropped on the workbench go to the picker under them, or else to the main one.
window.draftdeck = {
  ...window.draftdeck,

  acceptDrops(element, take) {
    const zoneOf = (event) => event.target.closest(".picker") ?? element.querySelector(".picker.zone");
    const unmark = () => element.querySelector(".is-over")?.classList.remove("is-over");
    element.addEventListener("dragover", (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zoneOf(event)?.classList.add("is-over");
    });
    element.addEventListener("dragleave", unmark);
    element.addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      // A browser would leave the page to show the file.
      event.preventDefault();
      unmark();
      const input = zoneOf(event)?.querySelector("input");
      if (input) take(input, event.dataTransfer.files);
    });
  },
};
