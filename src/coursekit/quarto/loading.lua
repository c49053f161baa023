-- Orders a page's downloads, so that on a slow line its mathematics comes before its figures.

-- A browser would put off the script, and would not ask for the fonts until the script had run.
local PRELOADS = [[
<link rel="preload" as="script" href="/assets/katex/katex.min.js">
<link rel="preload" as="font" href="/assets/katex/fonts/KaTeX_Main-Regular.woff2" crossorigin>
<link rel="preload" as="font" href="/assets/katex/fonts/KaTeX_Math-Italic.woff2" crossorigin>
<link rel="preload" as="font" href="/assets/katex/fonts/KaTeX_Main-Bold.woff2" crossorigin>
]]

local has_maths = false

function Math()
  has_maths = true
end

-- Only a picture of known size, since any other would move the text when it came.
-- `browser/figures.js` fetches them all once the page can be read.
function Image(image)
  if image.attributes.width and image.attributes.height then
    image.attributes.loading = image.attributes.loading or "lazy"
    return image
  end
end

function Pandoc()
  if has_maths then quarto.doc.include_text("in-header", PRELOADS) end
end
