// Keeps a sheet from spilling a few lines on to a page of their own.
#import "parts.typ": *
#import "history.typ": history

// A sheet that is a little too long gives up its spare lines, and then is set at each of these sizes.
#let sizes = (0.95, 0.9)
// A life story and ledger that would fill less of a page than this are worth making room for.
#let short-history = 0.25

// The body at the largest size at which it fits the page, or none.
#let squeezed(body, width, height) = {
  let needed = measure(body, width: width).height
  if needed <= height { return body }
  // A smaller size also has longer lines, so it saves a little more than its share.
  for size in sizes.filter(size => needed * size * size <= height) {
    let wide = block(width: width / size, body)
    if measure(wide).height * size <= height {
      return block(scale(size * 100%, origin: top + left, reflow: true, wide))
    }
  }
}

// The sheet that `draw` gives, and its history: on the same page if both fit, and otherwise overleaf.
#let fitted(c, draw, width, height) = context {
  let (roomy, past) = (draw(c), history(c))
  let tight() = draw(c + (tight: true))
  let height-of(body) = measure(body, width: width).height
  let (own, following) = (height-of(roomy), if past == none { 0mm } else { height-of(past) + 4mm })
  if own + following <= height { return roomy + past }
  if following < short-history * height {
    let both = squeezed(tight() + past, width, height)
    if both != none { return both }
  }
  let alone = if own <= height { roomy } else if past != none { squeezed(tight(), width, height) }
  // A sheet that takes a second page anyway shares it with the history.
  if alone == none { roomy + past } else { alone + room-for-notes(c) + pagebreak() + past }
}
