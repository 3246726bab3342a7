// Cards to cut out, two across. A card is a quarter of the page high, and grows if it must.
#import "parts.typ": *
#import "tracks.typ": boxes

#let run(c, title, body) = if body != none {
  block(above: 1.8mm)[#text(fill: c.theme.accent, weight: "bold", caps(title))#h(4pt) #body]
}

// `Melee +3 › Sword +5 › Katana +6, Sabre +6; Climb +1`
#let skill-run(skills) = for (place, skill) in skills.enumerate() {
  if place > 0 {
    let before = skills.at(place - 1).depth
    if skill.depth > before { " › " } else if skill.depth < before { "; " } else { ", " }
  }
  [#skill.name~#strong(skill.value)]
}

// Gear that has figures does without its weight and its description.
#let item-run(title, item) = {
  let note = if title != "Equipment" or item.stats.len() == 0 { item.note }
  let said = (stats-in-words(except(item.stats, "weight")), note).filter(words => words not in (none, ""))
  if said.len() == 0 { item.name } else [#text(weight: "semibold", item.name) (#said.join("; "))]
}

#let track-run(each) = box({
  [#each.name~#strong(each.value)]
  if each.boxes != none and each.boxes <= 15 [~#box(boxes(each.boxes, crossed: each.crossed, size: 1.8mm))]
})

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
  attribute-strip(c)
  for group in c.groups { run(c, group.name, skill-run(group.skills)) }
  let facts = except(c.facts, ..c.theme.not-on-cards).filter(stat => stat.value != "")
  run(c, "Details", facts.map(stat => [#stat.name~#strong(stat.value)]).join(", "))
  for entry in except(c.listings, ..c.theme.not-on-cards) {
    run(c, entry.title, entry.items.map(item-run.with(entry.title)).join("; "))
  }
  run(c, "Tracks", c.tracks.map(track-run).join(h(0.8em, weak: true) + sym.zws))
  run(c, "Conditions", c.conditions.join(", "))
  for entry in c.passages { run(c, entry.title + if entry.private { " (private)" }, entry.text) }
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
