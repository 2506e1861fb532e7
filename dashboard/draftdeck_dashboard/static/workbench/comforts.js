// What makes the workbench pleasant and needs no server: dropping files, keys, menus, and bringing things into sight.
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

  addShortcuts(element) {
    const closeMenus = (except) => {
      for (const menu of element.querySelectorAll(".menu[open]")) menu.open = menu === except;
    };
    document.addEventListener("click", ({ target }) => closeMenus(target.closest("summary")?.parentElement));
    element.addEventListener("keydown", (event) => {
      // Enter also confirms a conversion in a Japanese input method.
      if (event.isComposing || event.keyCode === 229) return;
      if (event.key === "Escape") closeMenus();
      if (event.key === "Enter" && event.target.id === "instruction") element.querySelector("#revise-slide").click();
      const step = { ArrowUp: "previous", ArrowLeft: "previous", ArrowDown: "next", ArrowRight: "next" }[event.key];
      const neighbour = !event.altKey && step && event.target.closest(".strip a")?.[`${step}ElementSibling`];
      if (neighbour) {
        event.preventDefault();
        neighbour.focus();
        neighbour.click();
      }
    });
  },

  arrive(element) {
    element.querySelector(".strip [aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    const editor = element.querySelector("#markdown");
    const caret = Number(editor?.dataset.caret);
    if (!caret || editor === document.activeElement) return;
    // How far to scroll is the height of the text before the slide, measured over enough lines to fill the field.
    const text = editor.value;
    const heightOf = (lines) => ((editor.value = lines + "\n".repeat(200)), editor.scrollHeight);
    const top = heightOf(text.slice(0, caret)) - heightOf("");
    editor.value = text;
    editor.setSelectionRange(caret, caret);
    editor.scrollTop = top;
  },
};
