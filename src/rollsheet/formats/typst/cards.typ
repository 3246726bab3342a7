// Cards to cut out, two across. A card is a quarter of the page high, and grows if it must.
#import "parts.typ": *
#import "fighting.typ": *
#import "tracks.typ": all-tracks, boxes

#let run(c, title, body) = if body != none {
  block(above: 1.5mm)[#text(fill: c.theme.accent, weight: "bold", caps(title))#h(4pt) #body]
}

// `Melee +3 › Sword +5 › Katana +6, Sabre +6; Climb +1`
#let skill-run(skills) = for (place, skill) in skills.enumerate() {
  if place > 0 {
    let before = skills.at(place - 1).depth
    if skill.depth > before { " › " } else if skill.depth < before { "; " } else { ", " }
  }
  [#skill.name~#strong(skill.value)]
}

// Gear that has statistics is printed without its weight and its description.
#let item-run(title, item) = {
  let note = if title != "Equipment" or item.stats.len() == 0 { item.note }
  let said = (stats-in-words(except(item.stats, "weight")), note).filter(words => words not in (none, ""))
  if said.len() == 0 { item.name } else [#text(weight: "semibold", item.name) (#said.join("; "))]
}

#let most-boxes = 30

// Tracks side by side, each over its boxes.
#let wounds(tracks) = grid(
  columns: (1fr,) * if tracks.len() > 6 { 4 } else { calc.min(tracks.len(), 3) },
  column-gutter: 1.5mm,
  row-gutter: 1.5mm,
  ..tracks.map(each => {
    text(size: if tracks.len() > 6 { 7pt } else { 7.5pt })[#each.name #strong(each.value)]
    if each.boxes != none and each.boxes <= most-boxes {
      let size = if tracks.len() == 1 { 3mm } else if tracks.len() > 6 { 1.9mm } else { 2.2mm }
      block(above: 0.9mm, boxes(each.boxes, crossed: each.crossed, size: size))
    }
  }),
)

// The name, the roll to hit and the damage in columns, over the weapon's other statistics.
#let attacks(c) = grid(
  columns: (1fr, auto, auto),
  column-gutter: 3mm,
  row-gutter: 1.1mm,
  align: bottom,
  ..("Attack", "To hit", "Damage").map(words => text(fill: c.theme.accent, weight: "bold", caps(words))),
  ..weapons-of(c).map(item => {
    let figures = stats-in-words(except(item.stats, "damage", "weight", ..if has(item, "short") { ("ranges",) }))
    let rest = (figure-of(item, "skill"), figures).filter(words => words not in (none, ""))
    let main = (item.name, figure-of(item, "to_hit"), figure-of(item, "damage"))
    main.map(words => text(size: 9.5pt, strong(words)))
    if rest.len() > 0 { (grid.cell(colspan: 3, inset: (bottom: 0.5mm), text(size: 7.5pt, fill: soft, rest.join(", "))),) }
  }).flatten(),
)

// All that a fight needs, in one frame at the top of the card.
#let fight-box(c) = {
  let facts = only(c.facts, ..c.theme.in-a-fight).filter(stat => stat.value != "")
  let armour = armour-of(c).map(item => {
    let rest = stats-in-words(except(item.stats, "protection", "weight"))
    [#item.name #strong(figure-of(item, "protection"))#if rest != none [ (#rest)]]
  })
  let parts = (
    if weapons-of(c).len() > 0 { attacks(c) },
    if (c.rolls + facts).len() > 0 or c.rolls-note != "" { text(size: 8.5pt, other-rolls(c, facts: facts)) },
    if armour.len() > 0 { run(c, "Armour", text(size: 8.5pt, armour.join("; "))) },
    wounds(all-tracks(c)),
    run(c, "Conditions", c.conditions.map(strong).join(", ")),
  ).filter(part => part != none)
  block(above: 2mm, stroke: 0.9pt + c.theme.accent, grid(
    columns: 1fr,
    inset: (x: 1.6mm, y: 1.4mm),
    stroke: (_, y) => if y > 0 { (top: hair) },
    ..parts,
  ))
}

#let attribute-strip(c) = if c.attributes.len() > 0 {
  let rows = calc.ceil(c.attributes.len() / 7)
  let across = calc.ceil(c.attributes.len() / rows)
  block(above: 2.2mm, grid(
    columns: (1fr,) * across,
    align: center,
    inset: (y: 3pt),
    fill: c.theme.tint,
    stroke: 1pt + white,
    ..c.attributes.map(stat => {
      block(below: 3pt, text(size: 11pt, strong(if stat.value == "" { "–" } else { stat.value })))
      text(size: if across > 5 { 6.2pt } else { 7.5pt }, stat.name)
    }),
  ))
}

#let card(c) = {
  // The bookmark is at the very top, portrait or not, which shows where a page starts with a new card.
  place(hide(heading(c.name)))
  block(width: 100%, inset: (bottom: 4pt), stroke: (bottom: 1pt + c.theme.accent), grid(
    columns: (auto,) * int(c.portrait != none) + (1fr, auto),
    column-gutter: 2mm,
    align: bottom,
    ..if c.portrait != none { (portrait(c, 11mm),) },
    heading(bookmarked: false, text(size: 12.5pt, weight: "bold", c.name)),
    text(size: 8pt, fill: soft, (c.theme.label)(c.game)) + c.stamps.map(words => strong(" · " + upper(words))).join(),
  ))
  if c.summary != "" { block(above: 1.8mm, emph(c.summary)) }
  fight-box(c)
  attribute-strip(c)
  for group in c.groups { run(c, group.name, skill-run(group.skills)) }
  let facts = except(c.facts, ..c.theme.not-on-cards, ..c.theme.in-a-fight).filter(stat => stat.value != "")
  run(c, "Details", facts.map(stat => [#stat.name~#strong(stat.value)]).join(", "))
  for entry in except(c.listings, ..c.theme.not-on-cards) {
    let items = if entry.title == "Equipment" { other-gear(c).filter(item => item not in armour-of(c)) } else { entry.items }
    let told = if entry.title in c.theme.named-on-cards { item => item.name } else { item-run.with(entry.title) }
    run(c, entry.title, items.map(told).join("; "))
  }
  set text(size: 7.5pt)
  for entry in except(c.passages, ..c.theme.not-on-cards) { run(c, entry.title + if entry.private { " (private)" }, entry.text) }
  for entry in c.rulings { run(c, entry.title, entry.messages.join("; ")) }
}

#let cards(characters, height) = {
  set text(size: 8pt)
  set par(leading: 0.4em)
  layout(size => for pair in characters.chunks(2) {
    let row(..options) = grid(
      columns: (1fr, 1fr),
      inset: 3mm,
      stroke: (paint: luma(120), thickness: 0.4pt, dash: "dashed"),
      ..options,
      ..pair.map(card),
    )
    let needed = measure(row(), width: size.width).height
    if needed > size.height { row() } else { row(rows: calc.max(needed, height - 0.1mm)) }
  })
}
