// The components that every game's sheet is built from. `c` is from `sheet_data` in pdf_data.py,
// with its `theme`, and `tight` if it should do without spare lines to keep to one page.
// Whatever holds users' text may break across pages, so nothing is ever cut off.

// Both families come inside typst, so a sheet looks the same on every computer.
#let serif = "Libertinus Serif"
#let mono = "DejaVu Sans Mono"
#let soft = luma(75)
#let hair = 0.35pt + luma(160)
#let firm = 0.7pt + black
#let gap = 5mm
#let line-height = 6.5mm

#let caps(words) = text(font: serif, smallcaps(words))
#let typed(words) = text(font: (mono, serif), size: 0.84em, words)

// A theme's `accent` must be dark enough to print as black. `not-on-cards` names facts, listings and
// passages that are of no use to a referee running the character, `named-on-cards` the listings that do
// without their notes there, and `in-a-fight` the facts that go at the top of a card.
// A design with `own-tracks` places them itself.
#let plain = (
  accent: black,
  tint: luma(235),
  label: caps,
  title: words => block(width: 100%, inset: (bottom: 3pt), stroke: (bottom: firm), strong(caps(words))),
  not-on-cards: (),
  named-on-cards: (),
  in-a-fight: (),
  own-tracks: false,
)

// Choosing what goes where. A design that takes some entries with `only` prints the rest with
// `except`, because a pack can add any.
#let id-of(entry) = entry.at("key", default: entry.at("title", default: none))
#let only(entries, ..ids) = ids.pos().map(id => entries.filter(each => id-of(each) == id)).flatten()
#let except(entries, ..ids) = entries.filter(each => id-of(each) not in ids.pos())
#let unfilled(name) = (key: name, name: name, value: "", number: none, bought: "", note: "", depth: 0)
#let fact(c, key, name) = only(c.facts, key).at(0, default: unfilled(name))
#let items-of(c, title) = only(c.listings, title).map(listing => listing.items).flatten()
#let all-skills(c) = c.groups.map(group => group.skills).flatten()

#let label-of(c, words) = text(size: 8pt, fill: soft, (c.theme.label)(words))
#let aside(words) = if words != "" { text(size: 8.5pt, style: "italic", fill: soft, words) }
#let section(c, words) = block(above: 4mm, below: 0pt, sticky: true, (c.theme.title)(words))
#let beside(..cells, widths: auto) = block(above: 4mm, grid(
  columns: if widths == auto { (1fr,) * cells.pos().len() } else { widths },
  column-gutter: gap,
  ..cells,
))

// A stat's value, or an empty box the height of a line of text.
#let score(stat, size: 1em) = if stat.value == "" {
  box(width: 9mm, height: 0.65em, outset: (y: 3pt), fill: white, stroke: 0.5pt)
} else { text(size: size, strong(stat.value)) }

#let stamps(c) = for words in c.stamps {
  h(4pt)
  box(stroke: 1.2pt + black, inset: (x: 5pt, y: 3.5pt), text(size: 9pt, weight: "bold", upper(words)))
}

#let portrait(c, side) = box(stroke: 0.5pt + black, image(bytes(c.portrait), format: "svg", width: side))

// The name and summary beside any portrait, or on a blank sheet a line to write the name on.
#let name-plate(c, size: 23pt, rule: firm) = if c.blank {
  block(width: 100%, height: 11mm, stroke: (bottom: rule), inset: (bottom: 3pt), align(bottom + left, label-of(c, "Name")))
} else {
  let length = c.name.clusters().len()
  let size = if length > 70 { 12pt } else if length > 32 { 16pt } else { size }
  let words = {
    block(heading(text(size: size, weight: "bold", c.name)))
    if c.summary != "" { block(above: 2.6mm, text(size: 10.5pt, style: "italic", c.summary)) }
  }
  if c.portrait == none { words } else { grid(columns: 2, column-gutter: 4mm, align: horizon + left, portrait(c, 22mm), words) }
}

// Labelled boxes, as on a form. A row's boxes are equal, but for any that holds a lot.
// A finished sheet has no box for what is unknown, unless it wants them `all`.
#let fields(c, stats, across: 6, value: strong, all: false) = {
  let stats = stats.filter(stat => all or stat.value != "" or not c.finished)
  if stats.len() == 0 { return }
  let rows = calc.ceil(stats.len() / across)
  for row in stats.chunks(calc.ceil(stats.len() / rows)) {
    let need(stat) = calc.clamp(calc.max(stat.name.len(), 1.3 * stat.value.len() + 0.8 * stat.note.len()), 11, 45)
    grid(
      columns: row.map(stat => need(stat) * 1fr),
      stroke: 0.5pt + black,
      inset: (x: 4pt, top: 3.5pt, bottom: 5pt),
      ..row.map(stat => {
        label-of(c, stat.name)
        linebreak()
        if stat.value == "" { box(height: if c.blank { 11pt } else { 7pt }) } else { text(size: 11pt, value(stat.value)) }
        if stat.note != "" { " " + aside(stat.note) }
      }),
    )
  }
}

// A skill's name, and its `numbers` at the right.
#let skill-row(skill, numbers: skill => strong(skill.value)) = {
  if skill.depth == 0 { skill.name } else { h(calc.min(skill.depth, 4) * 3mm) + emph(skill.name) }
  if skill.note != "" { " " + aside("(" + skill.note + ")") }
  h(1fr)
  numbers(skill)
}

// Rows on ruled lines, then `spare` empty lines. Blocks set twice as fast as a grid.
#let lined(rows, spare: 0, height: 5.8mm) = {
  let line = block.with(width: 100%, stroke: (bottom: hair))
  for row in rows { line(inset: (x: 2pt, y: height / 2 - 0.33em), row) }
  line(height: height, breakable: false) * calc.max(spare, 0)
}

#let ruled(count) = block(width: 100%, height: count * line-height, breakable: false, place(curve(
  stroke: hair,
  ..range(1, count + 1).map(n => (curve.move((0%, n * line-height)), curve.line((100%, n * line-height)))).flatten(),
)))

// Skills that hang from no attribute, down one column and then the next.
#let skill-columns(skills, across: 3, lines: 6, height: line-height) = {
  let down = calc.max(lines, calc.ceil((skills.len() + 2) / across))
  let columns = skills.chunks(down)
  grid(columns: (1fr,) * across, column-gutter: gap, ..range(across).map(place => {
    let column = columns.at(place, default: ())
    lined(column.map(skill-row), spare: down - column.len(), height: height)
  }))
}

// Attributes side by side, each over its own skills, with lines to make the columns level.
#let attribute-columns(groups, head, across: 3, lines: 8, spare: 2, row: skill-row, height: 5.8mm) = {
  if groups.len() == 0 { return }
  for band in groups.chunks(across) {
    let down = calc.max(lines, ..band.map(group => group.skills.len() + spare))
    block(above: 4mm, grid(
      columns: (1fr,) * if groups.len() > across { across } else { band.len() },
      column-gutter: gap,
      ..band.map(head),
      ..([],) * if groups.len() > across { across - band.len() } else { 0 },
      ..band.map(group => lined(group.skills.map(row), spare: down - group.skills.len(), height: height)),
    ))
  }
}

// Many attributes in a few columns of about equal length. An attribute stays with its skills
// unless they would fill more than a column. Spare lines are shared out among the attributes.
#let attribute-flow(groups, head, across: 3, spare: 1, row: skill-row, height: 5.2mm) = {
  let length(group) = group.skills.len() + spare + 1.25
  let even = groups.map(length).sum(default: 0) / across
  let most = calc.max(calc.ceil(even), 12)
  let pieces = ()
  for group in groups {
    let parts = if group.skills.len() > most { group.skills.chunks(calc.ceil(most / 3)) } else { (group.skills,) }
    for (place, skills) in parts.enumerate() { pieces.push(group + (skills: skills, continued: place > 0)) }
  }
  let (columns, used) = (((),) * across, 0)
  let even = pieces.map(length).sum(default: 0) / across
  for piece in pieces {
    columns.at(calc.min(int((used + length(piece) / 2) / even), across - 1)).push(piece)
    used += length(piece)
  }
  let lengths = columns.map(column => column.map(length).sum(default: 0))
  grid(columns: (1fr,) * across, column-gutter: gap, ..columns.zip(lengths).map(((column, own)) => {
    let short = int(calc.max(..lengths) - own + 0.4)
    for (place, group) in column.enumerate() {
      let share = calc.quo(short + place, column.len())
      block(above: 0.25 * height, sticky: true, head(group))
      lined(group.skills.map(row), spare: spare + share, height: height)
    }
  }))
}

#let stats-in-words(stats) = stats.map(stat => stat.name + " " + stat.value).join(", ")

#let item-lines(items, spare: 0, height: 5.8mm) = lined(
  spare: spare,
  height: height,
  items.map(item => {
    text(weight: "semibold", item.name)
    if item.stats.len() > 0 [ #text(size: 8.5pt, "(" + stats-in-words(item.stats) + ")")]
    if item.note != "" [#h(4pt) #aside(item.note)]
  }),
)

// A titled list with at least `lines` lines, and `spare` to write on, unless the page is tight.
#let listing(c, title, items: auto, lines: 0, spare: 1, height: 5.8mm) = {
  let items = if items == auto { items-of(c, title) } else { items }
  section(c, title)
  item-lines(items, spare: if c.tight and not c.blank { int(items.len() == 0) } else { calc.max(spare, lines - items.len()) }, height: height)
}

#let listings(c, entries) = for entry in entries { listing(c, entry.title, items: entry.items, spare: if c.blank { 2 } else { 0 }) }

#let passage(c, entry) = {
  section(c, entry.title + if entry.private { " (private)" })
  block(above: 2.2mm, inset: (x: 2pt, bottom: 2pt), entry.text)
}

// The short passages that say who someone is share one heading, which keeps a sheet to its page.
#let passages(c, entries) = {
  let face = entries.filter(entry => not entry.private and entry.title in ("Looks", "Manner", "Motive", "Connections", "Story"))
  if face.len() > 0 {
    section(c, "Who this is")
    set text(size: 9pt)
    block(above: 2.2mm, inset: (x: 2pt, bottom: 2pt), grid(
      columns: (auto, 1fr),
      column-gutter: 2.5mm,
      row-gutter: 1.9mm,
      ..face.map(entry => (strong(entry.title), entry.text)).flatten(),
    ))
  }
  for entry in entries.filter(entry => entry not in face) { passage(c, entry) }
}

#let rulings(c) = for entry in c.rulings {
  listing(c, entry.title, spare: 0, items: entry.messages.map(message => (name: text(weight: "regular", message), note: "", stats: ())))
}

// Ruled lines down to the foot of the page, if two or more fit.
#let room-for-notes(c) = block(height: 1fr, width: 100%, layout(size => {
  let count = calc.floor((size.height - 10.5mm) / line-height)
  if count >= 2 {
    v(4mm)
    (c.theme.title)("In play")
    ruled(count)
  }
}))
