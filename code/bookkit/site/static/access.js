// What the theme leaves out for readers who use a keyboard or a screen reader.
(() => {
  for (const fold of document.querySelectorAll(".has-children > a + details > summary")) {
    fold.ariaLabel = fold.parentElement.previousElementSibling.textContent;
  }
  // Its visible text, shortcut included, is then its name.
  document.querySelector(".search-button-field")?.removeAttribute("aria-label");
  for (const box of document.querySelectorAll(".task-list-item-checkbox")) box.ariaLabel = box.parentElement.textContent;

  // A formula, listing or table can be focused when it has to scroll.
  const watcher = new ResizeObserver((changes) => {
    for (const { target } of changes) {
      const tall = target.closest(".scroll-input, .scroll-output") && target.scrollHeight > target.clientHeight;
      target.tabIndex = tall || target.scrollWidth > target.clientWidth ? 0 : -1;
    }
  });
  for (const wide of document.querySelectorAll("article :is(div.math, pre, .pst-scrollable-table-container)")) {
    watcher.observe(wide);
  }
})();
