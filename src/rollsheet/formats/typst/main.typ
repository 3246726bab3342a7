// The document. A game's design gives a `theme` and a `sheet(c)`; all that follows the sheet
// (tracks, rulings, room for notes, the life story, the ledger, the working) is set here for every game.
#import "parts.typ": *
#import "cards.typ": cards
#import "fitting.typ": fitted
#import "history.typ": history
#import "tracks.typ": tracks
#import "designs.typ": designs

#let job = json(bytes(sys.inputs.job))
#let characters = job.characters.map(c => c + (theme: plain + designs.at(c.design).theme, tight: false))
#let (paper, width, height) = if job.paper == "a4" { ("a4", 210mm, 297mm) } else { ("us-letter", 8.5in, 11in) }
#let margin = (x: 13mm, top: 12mm, bottom: 15mm)
#let first = characters.first()

#set document(title: if first.blank { first.game } else if job.alone { first.name } else { "Characters" })
#set page(paper: paper, margin: margin, footer-descent: 35%)
#set text(font: serif, size: 10pt, lang: "en", region: "gb", ligatures: false, hyphenate: false)
#set par(leading: 0.5em, spacing: 0.75em)
#set block(spacing: 0pt)
#show heading: it => it.body

#let footer(c) = {
  set text(size: 7.5pt, fill: soft)
  let letters = c.name.clusters()
  let short = if letters.len() > 50 { letters.slice(0, 40).join() + "…" } else { c.name }
  (short, c.game, ..c.stamps).filter(each => each != "").join(" · ")
  if c.left-out.len() > 0 [ · #c.left-out.join(", "): private, and left out]
  h(1fr)
  [Rollsheet · #context counter(page).display()]
}

#let whole-sheet(c) = {
  designs.at(c.design).sheet(c)
  if not c.theme.own-tracks { tracks(c) }
  rulings(c)
}

#if job.layout == "cards" {
  set page(margin: 10mm)
  cards(characters, (height - 20mm) / 4)
} else {
  for c in characters {
    set page(footer: footer(c))
    counter(page).update(1)
    if job.fit {
      fitted(c, whole-sheet, width - 2 * margin.x, height - margin.top - margin.bottom)
    } else {
      whole-sheet(c + (tight: true)) + history(c)
    }
    room-for-notes(c)
    pagebreak(weak: true)
  }
}
