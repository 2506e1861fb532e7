// Brings the chosen slide into sight, in the strip of slides and in the Markdown editor.
window.draftdeck = {
  ...window.draftdeck,

  scrollToSlide(element) {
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
