// The keys of the workbench, and the closing of its menus.
window.draftdeck = {
  ...window.draftdeck,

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
};
