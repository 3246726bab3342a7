// An exercise book: each aptitude over its abilities, with its tally of points at the foot.
#import "parts.typ": *
#import "fighting.typ": other-gear, weapons, weapons-of

#let green = rgb("#17503c")
#let theme = (
  accent: green,
  tint: rgb("#e5efe9"),
  title: words => block(width: 100%, inset: (bottom: 3.5pt), stroke: (bottom: 0.9pt + green), text(size: 12pt, fill: green, weight: "semibold", style: "italic", words)),
  not-on-cards: ("physical_points", "mental_points", "social_points", "Everyday skills"),
)

#let aptitude(group) = grid.cell(stroke: (bottom: 0.9pt + green), inset: (bottom: 4pt), grid(
  columns: (auto, 1fr),
  column-gutter: 2.5mm,
  align: horizon,
  circle(radius: 5.5mm, inset: 0pt, fill: if group.value != "" { theme.tint }, stroke: 1.1pt + green, place(center + horizon, text(size: if group.value.len() > 3 { 9pt } else { 15pt }, strong(group.value)))),
  [#text(size: 14pt, weight: "semibold", group.name) #aside(group.note)],
))

// An aspect makes the score used differ from the score bought.
#let ability = skill-row.with(numbers: skill => [#if skill.bought != "" { aside("bought " + skill.bought) + h(4pt) }#strong(skill.value)])

// An aptitude's tally and what is left of it. "63 of 2,268 left" says both.
#let points(c, stats, across: 2) = {
  let shown = if c.blank or stats.len() < 2 { stats } else { stats.slice(1) }
  fields(c, shown, across: across, value: words => text(size: 9.5pt, words))
}

#let sheet(c) = {
  block(stroke: (left: 3pt + green), inset: (left: 4mm, y: 1mm), width: 100%, {
    block(below: 3mm)[#text(size: 11pt, fill: green, strong(c.game)) #h(1fr) #stamps(c)]
    name-plate(c)
  })
  let tallies = c.groups.map(group => c.facts.filter(stat => stat.name == group.name + " tally") + only(c.budgets, group.name + " points"))
  let placed = tallies.flatten()
  block(above: 4mm, fields(c, (c.facts + c.budgets).filter(stat => stat not in placed), across: 7))
  let across = if c.groups.len() == 4 { 4 } else { 3 }
  for (band, feet) in c.groups.chunks(across).zip(tallies.chunks(across)) {
    let pad = if c.groups.len() > across { across - band.len() } else { 0 }
    block(above: 4.5mm, width: 100% * band.len() / (band.len() + pad), {
      attribute-columns(band, aptitude, across: across, row: ability, height: if c.blank { 5.4mm } else { 4.15mm }, lines: if c.blank { 26 } else { 6 }, spare: if c.tight { 0 } else { 2 })
      block(above: 2mm, grid(columns: (1fr,) * band.len(), column-gutter: gap, ..feet.map(foot => points(c, foot, across: if band.len() > 3 { 1 } else { 2 }))))
    })
  }
  listing(c, "Aspects", lines: if c.blank { 5 } else { 1 }, spare: int(c.blank), height: if c.blank { 5.8mm } else { 5mm })
  let everyday = items-of(c, "Everyday skills")
  if everyday.len() > 0 {
    passage(c, (title: "Everyday skills", private: false, text: text(size: 9pt, everyday.map(item => item.name).join(" · "))))
  }
  if weapons-of(c).len() > 0 { weapons(c) }
  // Things with no figures share a line or two.
  let gear = other-gear(c)
  if gear.len() > 0 and gear.all(item => item.stats.len() == 0 and item.note == "") {
    passage(c, (title: "Equipment", private: false, text: text(size: 9pt, gear.map(item => item.name).join(" · "))))
  } else if gear.len() > 0 {
    listing(c, "Equipment", items: gear, spare: 0)
  }
  listings(c, except(c.listings, "Aspects", "Everyday skills", "Equipment"))
  passages(c, c.passages)
}
