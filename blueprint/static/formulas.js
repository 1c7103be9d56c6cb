// The width of the text around an element. An inline parent has none of its own.
function lineWidth(element) {
  const parent = element.parentElement;
  if (parent.clientWidth === 0) return lineWidth(parent);
  const style = getComputedStyle(parent);
  return parent.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
}

// MathJax 3 breaks no lines, and a formula that is cut off can read as a different one. So a
// formula that is wider than its line shrinks to fit, with room for a full stop.
function fitFormulas(within) {
  const formulas = [...within.querySelectorAll("mjx-math")];
  for (const formula of formulas) formula.style.fontSize = "";
  const scales = formulas.map((f) => (lineWidth(f) - 10) / f.getBoundingClientRect().width);
  formulas.forEach((formula, i) => {
    if (scales[i] < 1) formula.style.fontSize = `${100 * scales[i]}%`;
  });
}

// MathJax draws a formula with empty elements, so a copy would lose it. Put its TeX in its place.
function copyWithFormulas(event) {
  const selection = getSelection();
  if (selection.isCollapsed) return;
  const copy = document.createElement("div");
  copy.append(selection.getRangeAt(0).cloneContents());
  const formulas = copy.querySelectorAll("mjx-container");
  if (formulas.length === 0) return;
  for (const formula of formulas) formula.replaceWith(formula.dataset.tex);
  document.body.append(copy); // Only what is on the page has an `innerText` with line breaks.
  event.clipboardData.setData("text/plain", copy.innerText);
  copy.remove();
  event.preventDefault();
}

async function typeset() {
  await MathJax.startup.defaultPageReady();
  for (const { typesetRoot, math, display } of MathJax.startup.document.math) {
    const dollars = display ? "$$" : "$";
    typesetRoot.dataset.tex = dollars + math.trim() + dollars;
  }
  fitFormulas(document);
  // The formulas have moved the entry that the address names.
  if (performance.getEntriesByType("navigation")[0].type === "navigate") {
    document.querySelector(":target")?.scrollIntoView();
  }
}

window.MathJax = {
  options: { enableMenu: false },
  // Without these two packages, a faulty formula shows as an error.
  tex: { packages: { "[-]": ["noundefined", "noerrors"] } },
  startup: { pageReady: typeset },
};
window.addEventListener("resize", () => fitFormulas(document));
document.addEventListener("copy", copyWithFormulas);
