// Under its heading, an entry links to the passages whose hypotheses hold for it. Unfolding the
// links copies those passages in, once their formulas are typeset.
async function showPassages(context) {
  await MathJax.startup.promise;
  for (const link of context.querySelectorAll(":scope > div > a:only-child")) {
    link.after(...document.querySelector(link.hash).cloneNode(true).childNodes);
  }
  fitFormulas(context);
}

// A reader who comes by a link has not read what stands above the entry.
function unfoldTarget() {
  const entry = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  entry?.querySelector(":scope > .context")?.setAttribute("open", "");
  document.getElementById("menu").checked = false;
  entry?.scrollIntoView();
}

window.addEventListener("DOMContentLoaded", () => {
  for (const context of document.querySelectorAll(".context")) {
    context.addEventListener("toggle", () => showPassages(context), { once: true });
  }
  unfoldTarget();
});
window.addEventListener("hashchange", unfoldTarget);
