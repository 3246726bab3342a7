// What follows a sheet: the life story, the ledger and the working.
#import "parts.typ": *

#let rows(..options) = grid(inset: (left: 2pt, right: 5pt, y: 4.5pt), stroke: (bottom: hair), ..options)

#let told(lines) = if lines.all(((_, working)) => working == "") {
  lines.map(array.first).join(" ")
} else {
  lines.map(((words, working)) => [#words #aside(working)]).join(linebreak())
}

#let history(c) = {
  if c.story.len() > 0 {
    section(c, "Life story")
    rows(
      columns: (36mm, 1fr),
      ..c.story.map(chapter => (text(weight: "semibold", chapter.title), told(chapter.lines))).flatten(),
    )
  }
  if c.ledger.len() > 0 {
    section(c, "Ledger")
    rows(
      columns: (10mm, 24mm, 1fr, auto),
      align: (left, left, left, right),
      grid.header(..("No.", "Date", "Entry", "Price").map(words => label-of(c, words))),
      ..c.ledger.map(line => (line.number, line.date, [#line.text #aside(line.note)], line.price)).flatten(),
    )
  }
  if c.working.len() > 0 {
    section(c, "Working")
    rows(columns: 1fr, ..c.working)
  }
}
