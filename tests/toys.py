"""A throw-away Lake project that requires this one, and a small blueprint for it."""

import json
import shutil

from blueprint.build import HERE, audited
from blueprint.library import Library
from harness.lean.project import Lean

TOY = """import Formal.Foundation.Result
def double (n : Nat) := n + n
@[result "toy.base"] theorem base : double 1 = 2 := rfl
theorem step : double 1 = 2 := base
@[result "toy.text"] theorem text : 0 < double 1 ∧ "<b>&amp;</b>" ≠ "" :=
  ⟨step ▸ Nat.zero_lt_two, by decide⟩
theorem gap : 1 = 2 := sorry
@[result "toy.gap"] theorem viaGap : 1 = 2 := gap
/-- Dobrushin never proved this. -/
theorem wide (𝔼 : Nat) : double 𝔼 = 𝔼 + 𝔼 := rfl
"""

CHAPTER = r"""\chapter{Toys}\label{toys}
\begin{definition}[Doubling]\label{def:double}\lean{double} Twice. \end{definition}
\begin{standing}[chapter] Always $n \ge 0$ here. \end{standing}
\section{First}
\begin{standing} Here all is even. \end{standing}
\begin{lemma}[The base]\label{toy.base} See \ref{def:double}. \end{lemma}
\begin{proof} Count. \end{proof}
\section{Second}
\begin{theorem}[Less \& more]\label{toy.text}\main \paper{Lemma 7}
$a<b$, and <i>x</i> \&amp; y. \end{theorem}
\begin{proof} Count again. \end{proof}
\begin{lemma}[A gap]\label{toy.gap} One is two. \end{lemma}
\begin{lemma}[A plan]\label{toy.plan}\notready Later. \end{lemma}
"""


class RememberingLibrary(Library):
    """Asks Lean once for each set of names."""

    described = {}

    def describe(self, names):
        if (key := frozenset(names)) not in self.described:
            self.described[key] = super().describe(names)
        return self.described[key]


def sources(folder, chapter=CHAPTER, inputs=r"\input{toys}"):
    (source := folder / "src").mkdir()
    preamble = (HERE / "src" / "web.tex").read_text().partition(r"\begin{document}")[0]
    body = rf"\begin{{document}}\progress {inputs}\end{{document}}"
    (source / "web.tex").write_text(preamble + body)
    (source / "toys.tex").write_text(chapter)
    return source


def toy_project(lean, root):
    """Makes `root` a project whose library `Toy` has no file yet, and returns its toolchain."""
    shutil.copy(lean.root / "lean-toolchain", root)
    (root / "lakefile.toml").write_text(
        f'name = "toy"\n[[require]]\nname = "formal-rl"\npath = {json.dumps(str(lean.root))}\n'
        '[[lean_lib]]\nname = "Toy"\n'
    )
    return Lean(root, lean.lake)


def toy_library(lean, root):
    """The library `TOY`, built and audited in `root`."""
    (root / "Toy.lean").write_text(TOY, encoding="utf-8")
    library = audited(toy_project(lean, root), "Toy")
    return RememberingLibrary(library.lean, library.name, library.results)
