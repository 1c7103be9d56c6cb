// The width of the text around an element. An inline parent has none of its own.
function lineWidth(element) {
  const parent = element.parentElement;
  if (parent.clientWidth === 0) return lineWidth(parent);
  const style = getComputedStyle(parent);
  return parent.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
}

// MathJax 3 breaks no lines, and a formula that is cut off can read as a different one. So a
// formula that is wider than its line shrinks to fit, with room for a full stop.
function fitFormulas() {
  const formulas = [...document.querySelectorAll("mjx-math")];
  for (const formula of formulas) formula.style.fontSize = "";
  const scales = formulas.map((f) => (lineWidth(f) - 10) / f.getBoundingClientRect().width);
  formulas.forEach((formula, i) => {
    if (scales[i] < 1) formula.style.fontSize = `${100 * scales[i]}%`;
  });
}

window.MathJax = {
  options: { enableMenu: false },
  // Without these two packages, a faulty formula shows as an error.
  tex: { packages: { "[-]": ["noundefined", "noerrors"] } },
  startup: { pageReady: () => MathJax.startup.defaultPageReady().then(fitFormulas) },
};
window.addEventListener("resize", fitFormulas);
