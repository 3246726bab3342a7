// What a fight needs: weapons with their rolls, the other rolls, and armour.
#import "parts.typ": *

#let has(item, ..keys) = only(item.stats, ..keys).len() > 0
#let weapons-of(c) = items-of(c, "Equipment").filter(item => has(item, "damage"))
#let other-gear(c) = items-of(c, "Equipment").filter(item => not has(item, "damage"))
#let armour-of(c) = other-gear(c).filter(item => has(item, "protection"))

// One of a weapon's statistics. A roll wins over a formula: "Muscle+1D" prints as the dice it comes to.
#let figure-of(item, key) = only(item.attack + item.stats, key).map(stat => stat.value).at(0, default: "")

// `Initiative 3D   Dodge 4D+1`, and whether wounds are counted.
#let other-rolls(c, facts: ()) = {
  (c.rolls + facts).map(stat => box[#stat.name #strong(stat.value)]).join(h(1.1em, weak: true) + sym.zws)
  if c.rolls-note != "" [#h(4pt) #aside(c.rolls-note)]
}

// A table with `head` over its `rows`, lines to write more weapons on, and the other rolls beneath.
#let weapon-table(c, columns, head, rows) = {
  let spare = if c.blank { 4 } else if c.tight and rows.len() > 0 { 0 } else { 1 }
  section(c, "Weapons")
  grid(
    columns: columns,
    rows: (auto,) * (rows.len() + 1) + (5.2mm,) * spare,
    align: (x, _) => horizon + if x == 0 { left } else { center },
    stroke: (x, _) => (bottom: hair, left: if x > 0 { hair }),
    inset: (x, _) => (x: if x == 0 { 2pt } else { 5pt }, y: 3.8pt),
    grid.header(..head.map(words => label-of(c, words))),
    ..rows.flatten(),
    ..([],) * spare * columns.len(),
  )
  if c.rolls.len() > 0 or c.rolls-note != "" { block(above: 2mm, inset: (x: 2pt), other-rolls(c)) }
}

// A row for each weapon. Whatever has no column follows its name.
#let weapons(c) = {
  let head = (skill: "Skill", to_hit: "To hit", damage: "Damage", ranges: "Range", rounds: "Rounds")
  let row(item) = {
    let rest = (stats-in-words(except(item.stats, ..head.keys())), item.note).filter(words => words not in (none, ""))
    let cell(key) = if key in ("to_hit", "damage") { strong(figure-of(item, key)) } else { text(size: 9pt, figure-of(item, key)) }
    ([#text(weight: "semibold", item.name) #h(2pt) #aside(rest.join(". ", default: ""))], ..head.keys().map(cell))
  }
  let longest = calc.max(0, ..weapons-of(c).map(item => figure-of(item, "to_hit").len()))
  let to-hit = if longest > 10 { 37mm } else { 20mm }
  weapon-table(c, (1fr, 27mm, to-hit, 19mm, 25mm, 14mm), ("Weapon", ..head.values()), weapons-of(c).map(row))
}
