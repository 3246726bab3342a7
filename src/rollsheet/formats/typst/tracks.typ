// What changes at the table: a box to cross off for each point of a track, and the conditions.
#import "parts.typ": *

#let most-boxes = 60

#let boxes(count, crossed: 0, size: 2.7mm) = {
  let one(n) = box(width: size, height: size, stroke: 0.45pt, if n < crossed {
    place(line(end: (100%, 100%), stroke: 0.7pt))
    place(line(start: (0%, 100%), end: (100%, 0%), stroke: 0.7pt))
  })
  set par(leading: 2pt)
  range(count).chunks(5).map(five => box(five.map(one).join())).join(" ")
}

#let track(c, each) = {
  label-of(c, each.name)
  h(1fr)
  text(size: 8.5pt, strong(each.value))
  block(above: 1.3mm, if each.boxes != none and each.boxes <= most-boxes {
    boxes(each.boxes, crossed: each.crossed)
  } else { v(2.7mm) })
}

// In a game with no rule for wounds, the boxes mean what the table says.
#let all-tracks(c) = if c.tracks.all(each => each.counter) {
  ((name: "Harm, as the table rules it", value: "", boxes: 20, crossed: 0), ..c.tracks)
} else { c.tracks }

#let tracks(c, above: 4mm) = {
  let cells = all-tracks(c).map(each => track(c, each))
  cells.push(label-of(c, "Conditions") + " " + text(size: 8.5pt, strong(c.conditions.join(", "))))
  let across = calc.min(cells.len(), 4)
  let last = cells.pop()
  block(above: above, grid(
    columns: (1fr,) * across,
    stroke: 0.5pt + black,
    inset: 3.5pt,
    ..cells,
    grid.cell(colspan: across - calc.rem(cells.len(), across), last),
  ))
}
