# The one file a host edits. Settings, in the site's Guide, explains every setting.
# Change only what follows a colon, and keep the quotes and the space after the colon.
site_name: "The Rulebook"
site_description: "Small role-playing games, with a live calculator and exact odds for every rule."

plugins:
  - roller:
      # Change yes to no to hide a game. Your own folders are shown after these, and need no line here.
      games:
        elder-days: yes
        dread: yes
        facets: yes
        rule-of-three: yes
        flesh-and-restraint: yes
      # To change a ruling for your group, write your value in place of the word default.
      rulings:
        dread.overkill_rescues: default # or, say, no
        facets.tie_bonus: default # or, say, d4
        rule-of-three.bonus_dice: default # or, say, d6! - d6!
        flesh-and-restraint.reading: default # or, say, successes
        flesh-and-restraint.wound_penalty: default # or, say, 2
        flesh-and-restraint.damage: default # or, say, 2
      offline: yes

  # Nothing below here needs changing.
  - search

site_url: !ENV SITE_URL
copyright: These are restatements of other people's unfinished games.

# Each folder of docs/ is added after the first entry.
nav:
  - Home: index.md
  - Dice: dice.md
  - Compare the games: compare.md
  - Roll log: log.md
  - Guide:
      - guide/playing-together.md
      - guide/saved-data.md
      - guide/hosting.md
      - guide/add-a-game.md
      - guide/vault.md
      - guide/keep-secrets.md
      - guide/gm-edition.md
      - guide/settings.md
      - guide/house-rules.md
      - guide/starting-points.md
      - guide/fights.md
      - guide/tables.md
      - guide/lists.md
      - guide/workbench.md
      - guide/book.md
      - For programmers:
          - guide/python.md
          - guide/performance.md
          - guide/contributing.md

theme:
  name: material
  custom_dir: overrides
  font: false # no request goes to another host
  favicon: assets/icon.svg
  icon:
    logo: material/dice-multiple
  features:
    - navigation.instant
    - navigation.footer
    - content.code.copy
    - content.tooltips
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: {icon: material/weather-night, name: Switch to dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: {icon: material/weather-sunny, name: Switch to light}

markdown_extensions:
  - abbr
  - admonition
  - attr_list
  - def_list
  - toc:
      permalink: true

# Keep this. Zensical ignores plugins, so it would publish every secret. It cannot read this line, and stops.
extra: {stops_zensical: !relative $docs_dir}

validation:
  anchors: warn
