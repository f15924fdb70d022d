project:
  type: website
  output-dir: _site
  render:
    - posts/*/index.qmd
    - /*.qmd
    - docs/methods.md
    - docs/citing.md
  pre-render: assets/pre_render.py
  post-render: assets/post_render.py
  resources:
    - assets/*.js
    - stan/*.stan

website:
  title: quizstats
  # The site's address, which citations use and `quizstats publish` needs.
  # site-url: https://example.org/quizstats
  # The project's repository, for links to the code.
  # repo-url: https://example.org/you/quizstats
  search: false
  navbar:
    collapse-below: lg
    left:
      - {text: Leaderboard, href: posts/leaderboard/index.qmd}
      - {text: Skill, href: posts/skill/index.qmd}
      - {text: Newest episodes, href: posts/season/index.qmd}
      - {text: Model checks, href: posts/trust/index.qmd}
      - {text: Pub quiz, href: posts/pub-quiz/index.qmd}
      - {text: Quizbowl, href: posts/bpa/index.html}
    right:
      - {text: All figures, href: figures.qmd}
      - {text: Rerun it, href: rerun.qmd}
  page-footer: >-
    [Methods](/docs/methods.md) · [How to cite](/docs/citing.md) · [Editions](/editions.qmd)<br>
    Code and text are under the MIT licence. Each figure names its data's own credit and licence.

# The chapter whose finding opens the home page, and those that are listed there without a figure.
home:
  answer: season
  brief: [leaderboard, trust]

# Who citations name: a name, a list of names, or {name: {given: ..., family: ...}}.
author: The quizstats project

lang: en-GB
jupyter: python3

execute:
  # The pre-render script drops a frozen result whose data or code has changed.
  freeze: auto
  # A kernel that is kept alive would miss such changes.
  daemon: false
  # The post-render script makes the notebook to download from it.
  keep-ipynb: true
  # A warning would print this machine's paths on the page. The tests fail on any.
  warning: false

format:
  html:
    theme: [default, assets/theme.scss, assets/players.scss]
    include-in-header: assets/head.html
    include-after-body: assets/scripts.html
    html-math-method: mathml
    html-table-processing: none
    highlight-style: a11y
    tbl-colwidths: false
    code-fold: true
    code-copy: false
    toc: true
    toc-depth: 2
    toc-expand: true
    anchor-sections: false
    grid:
      body-width: 780px
