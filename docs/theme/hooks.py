"""MkDocs hooks that make a site of pages which were written for GitHub.

The pages stay as they are. The hooks add the navigation, the pages of the Python API and the files outside
docs/ that pages link to. They also render lists and formulas as GitHub does.
"""

import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path

from markdown import Extension, Markdown
from markdown.inlinepatterns import InlineProcessor
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from math_core import LatexError, LatexToMathML
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

DOCS = Path(__file__).resolve().parents[1]
ROOT = DOCS.parent
API_INDEX = "reference/python.md"
# Users do not import these classes, but get their objects from public names.
RETURNED_CLASSES = {"wrsn": ["wrsn.strategies.fcm.Clustering", "wrsn.strategies.nodes.Nodes"]}
# A browser would download these files, so each gets a page. The values are their languages.
SHOWN_AS_CODE = {".py": "python", ".yaml": "yaml", ".cff": "yaml", ".toml": "toml", "": "text"}
RELATIVE_LINK = re.compile(r"(?<=\]\()(?![a-z]+:)[^)#\s]+")
LIST_MARKER = re.compile(r" *(?:[-*+]|\d+\.) +")
FORMULA = r"\$\$(?P<block>.+?)\$\$|(?<![\w\\$])\$(?P<inline>[^\s$](?:[^$]*?[^\s$])?)\$(?!\w)"

log = logging.getLogger("mkdocs.hooks")


def on_config(config: MkDocsConfig) -> None:
    config.nav = navigation()
    config.markdown_extensions.append(Formulas())


def on_files(files: Files, config: MkDocsConfig) -> None:
    for module, names in public_names().items():
        entries = [f"::: {name}" for name in [*names, *RETURNED_CLASSES.get(module, [])]]
        files.append(File.generated(config, api_page(module), content="\n\n".join([f"# {module}", *entries])))
    for path in linked_outside_docs():
        if path.is_file() and path.suffix not in SHOWN_AS_CODE:
            files.append(File.generated(config, address(path), abs_src_path=str(path)))
        else:
            files.append(File.generated(config, address(path), content=page_about(path)))


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    if page.file.src_uri == API_INDEX:
        markdown = re.sub(r"`wrsn[\w.]*\.(\w+)`", lambda name: f"[`{name[1]}`][{name[0][1:-1]}]", markdown)
    if Path(page.file.src_uri).parent.name == "reference":  # a search for a key should find its table first
        page.meta["search"] = {"boost": 5}
    if page.file.abs_src_path:
        markdown = with_site_links(markdown, Path(page.file.abs_src_path).resolve())
    return with_dollar_formulas(with_strict_blocks(markdown))


def on_post_page(output: str, page: Page, **_: object) -> None:
    for url in re.findall(r'(?:\bsrc|<link [^>]*href)="((?:https?:)?//[^"]*)"', output):
        log.warning("%s loads %s from another host. The manual must work offline.", page.file.src_uri, url)


# Navigation


def navigation() -> list[object]:
    """A section for each heading of docs/README.md, with the first link of each row of its table."""
    sections: list[object] = [{"Home": "README.md"}]
    for section in (DOCS / "README.md").read_text(encoding="utf-8").split("\n## ")[1:]:
        pages: list[object] = []
        for title, link in re.findall(r"^\| \[(.+?)\]\((.+?)\)", section, re.MULTILINE):
            if link == API_INDEX:
                modules = [{module: api_page(module)} for module in public_names()]
                pages.append({title: [{"All names": link}, *modules]})
            else:
                pages.append({title: address((DOCS / link).resolve())})
        sections.append({section.partition("\n")[0]: pages})
    return sections


def public_names() -> dict[str, list[str]]:
    """The dotted names that the index of the API lists, by module."""
    names: dict[str, list[str]] = {}
    for name in re.findall(r"`(wrsn\.[\w.]+)`", (DOCS / API_INDEX).read_text(encoding="utf-8")):
        names.setdefault(name.rpartition(".")[0], []).append(name)
    return names


def api_page(module: str) -> str:
    return f"reference/python/{module}.md"


# Links


def target_of(link: str, page: Path) -> Path | None:
    """The file or folder that a relative link means. MkDocs reports the links for which there is none."""
    path = (page.parent / link).resolve()
    if not (path.exists() and path.is_relative_to(ROOT)):
        return None
    return path / "README.md" if (path / "README.md").is_file() else path


def is_manual_file(path: Path) -> bool:
    """Whether MkDocs itself puts this file into the site."""
    return path.is_relative_to(DOCS) and path.is_file() and path.suffix != ".py"


def address(path: Path) -> str:
    """The path of a file of the repository among the sources of the site."""
    if is_manual_file(path):
        return path.relative_to(DOCS).as_posix()
    gets_a_page = path.is_dir() or path.suffix in SHOWN_AS_CODE
    return f"repository/{path.relative_to(ROOT).as_posix()}{'.md' if gets_a_page else ''}"


def linked_outside_docs() -> list[Path]:
    """The other files and folders that can be reached by links from the manual."""
    found = sorted(DOCS.rglob("*.md"))
    for page in found:  # the list grows as links are followed
        if page.suffix == ".md":
            links = RELATIVE_LINK.findall(page.read_text(encoding="utf-8"))
            targets = dict.fromkeys(target_of(link, page) for link in links)
            found += [target for target in targets if target and target not in found]
        elif page.is_dir():
            found += [file for file in files_in(page) if file not in found]
    return [path for path in found if not is_manual_file(path)]


def files_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.is_file() and not file.name.startswith("."))


def link_between(page: Path, target: Path) -> str:
    return Path(os.path.relpath(address(target), Path(address(page)).parent)).as_posix()


def page_about(path: Path) -> str:
    """A page that lists a folder, or shows a file of code. The search leaves it out."""
    if path.is_dir():
        body = "\n".join(f"- [{file.name}]({link_between(path, file)})" for file in files_in(path))
    else:
        body = f"````{SHOWN_AS_CODE[path.suffix]}\n{path.read_text(encoding='utf-8').rstrip()}\n````"
    return f"---\nsearch: {{exclude: true}}\n---\n# {path.relative_to(ROOT).as_posix()}\n\n{body}\n"


def with_site_links(markdown: str, page: Path) -> str:
    def moved(link: re.Match[str]) -> str:
        target = target_of(link[0], page)
        return link_between(page, target) if target else link[0]

    return RELATIVE_LINK.sub(moved, markdown)


# Lists and tables


def with_strict_blocks(markdown: str) -> str:
    """The page with its lists and tables as Python-Markdown needs them.

    GitHub nests a list under the text of an item, and lets a list or a table follow a paragraph directly.
    Python-Markdown needs four spaces for each level, and an empty line.
    """
    typed = markdown.split("\n")
    lines = list(typed)
    tree = SyntaxTreeNode(MarkdownIt().enable("table").parse(markdown))
    for item, level in list_items(tree):  # an inner item comes later, and so indents its lines again
        first, end = item.map
        if marker := LIST_MARKER.match(typed[first]):
            lines[first] = "    " * level + typed[first].lstrip()
            for row in range(first + 1, end):
                lines[row] = "    " * (level + 1) + re.sub(rf"^ {{0,{marker.end()}}}", "", typed[row])
    for block in tree.walk():
        if block.type == "table":
            for row in range(*block.map):  # Python-Markdown would show the backslash of `a \| b`
                lines[row] = re.sub(r"`[^`]*`", lambda code: code[0].replace(r"\|", "|"), lines[row])
        if needs_empty_line(block, typed):
            lines[block.map[0]] = "\n" + lines[block.map[0]]
    return "\n".join(lines)


def list_items(block: SyntaxTreeNode, level: int = 0) -> Iterator[tuple[SyntaxTreeNode, int]]:
    for child in block.children:
        if child.type == "list_item":
            yield child, level
        yield from list_items(child, level + (child.type == "list_item"))


def needs_empty_line(block: SyntaxTreeNode, lines: list[str]) -> bool:
    if block.type == "list_item" and block.previous_sibling:  # after an item with several paragraphs
        return "" in lines[slice(*block.previous_sibling.map)]
    return block.type in ("bullet_list", "ordered_list", "table") and block.level == 0


# Formulas


def with_dollar_formulas(markdown: str) -> str:
    """The page with GitHub's other two forms of a formula, ```math and $`...`$, put between plain dollars."""
    markdown = re.sub(r"```math\n(.*?)\n *```", r"$$\1$$", markdown, flags=re.DOTALL)
    return re.sub(r"(?<![`\w])\$`([^`]+)`\$", r"$\1$", markdown)


class FormulaProcessor(InlineProcessor):
    """Turns a formula into MathML, which browsers show without a script."""

    def handleMatch(self, found: re.Match[str], data: str) -> tuple[str, int, int]:
        latex, is_block = found["block"] or found["inline"], bool(found["block"])
        try:
            mathml = LatexToMathML(fancy_error=False).convert_with_local_state(latex, displaystyle=is_block)
        except LatexError as error:
            raise PluginError(f"The formula {found[0]} cannot be read: {error}") from None
        if is_block:
            mathml = f'<span class="formula">{mathml}</span>'
        return self.md.htmlStash.store(mathml), found.start(), found.end()


class Formulas(Extension):
    def extendMarkdown(self, md: Markdown) -> None:
        # Code spans (190) are taken out first. Backslash escapes (180) and emphasis come later.
        md.inlinePatterns.register(FormulaProcessor(FORMULA, md), "formula", 185)
