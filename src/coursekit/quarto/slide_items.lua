-- Sorts a lecture's blocks into items: what is shown on a slide, and what is said.
--
-- An item has `blocks`. One that is shown also has a `kind` and an estimated `height`, in the pixels
-- of slides.scss. `attached` asks for it to share a slide with the item shown before it. Code
-- may have a `lead`, a sentence to go above it if there is room.

local List, stringify = pandoc.List, pandoc.utils.stringify

local WIDTH = 1168
local TEXT_LINE, TEXT_COLUMNS = 39, 88
local CAPTION_LINE, CAPTION_COLUMNS = 32, 105
local CODE_LINE, CODE_PADDING, TABLE_ROW = 28, 24, 40
local SLIDE_LINES, SHORT_CODE, SHORT_TABLE, SHORT_SENTENCE = 19, 30, 16, 260
local SMALLEST_FIGURE, WHOLE_SLIDE = 340, 540

local function set(words)
  local members = {}
  for word in words:gmatch("%S+") do members[word] = true end
  return members
end

local THEOREMS = quarto.json.decode(io.open(quarto.utils.resolve_path("crossrefs.json")):read("a")).theorems
local ABBREVIATIONS = set("e.g. i.e. al. vs. cf. Fig. Eq. Dr. St.")

local function has(block, class) return block.classes ~= nil and block.classes:includes(class) end
local function prefix(block) return (block.identifier or ""):match("^(%a+)%-") end
local function is_display(inline) return inline.t == "Math" and inline.mathtype == "DisplayMath" end
local function is_gap(inline) return inline.t == "Space" or inline.t == "SoftBreak" end

local function collect(blocks, tag)
  local found = List()
  pandoc.Blocks(blocks):walk({ [tag] = function(element) found:insert(element) end })
  return found
end

local function slice(list, first, last) return table.move(list, first, last, 1, List()) end

local function lines_of(text)
  local lines = List()
  for line in (text:gsub("%s+$", "") .. "\n"):gmatch("(.-)\n") do lines:insert(line) end
  return lines
end

-- Heights

--- About how many characters wide some text is. A TeX command draws as one.
local function length(content)
  return #stringify(content):gsub("\\%a+", "x"):gsub("[{}^_]", "")
end

local function math_height(tex)
  local _, breaks = tex:gsub("\\\\", "")
  local tall = tex:find("\\underbrace") or tex:find("\\[dt]?frac") or tex:find("\\sum") or tex:find("\\prod") or tex:find("\\int")
  return (breaks + 1) * (tall and 88 or 48) + 20
end

local function table_rows(blocks)
  local rows = 0
  for _, raw in ipairs(collect(blocks, "RawBlock")) do rows = rows + select(2, raw.text:gsub("<tr[%s>]", "")) end
  for _, found in ipairs(collect(blocks, "Table")) do
    rows = rows + #found.head.rows + (#found.caption.long > 0 and 1 or 0)
    for _, body in ipairs(found.bodies) do
      for _, row in ipairs(body.body) do
        local width = 0
        for _, cell in ipairs(row.cells) do width = width + length(cell.contents) + 3 end
        rows = rows + math.ceil(width / CAPTION_COLUMNS)
      end
    end
  end
  return rows
end

local function height(blocks)
  local total = 0
  for _, block in ipairs(blocks) do
    if block.t == "Para" or block.t == "Plain" or block.t == "Header" then
      local text = block:walk({ Math = function(math)
        if is_display(math) then total = total + math_height(math.text) return {} end
      end, Note = function() return {} end })
      total = total + math.ceil(length(text) / TEXT_COLUMNS) * TEXT_LINE + 10
    elseif block.t == "CodeBlock" then
      total = total + #lines_of(block.text) * CODE_LINE + CODE_PADDING
    elseif block.t == "BulletList" or block.t == "OrderedList" then
      for _, entry in ipairs(block.content) do total = total + height(entry) end
    elseif block.t == "Div" or block.t == "BlockQuote" then
      total = total + height(block.content)
    elseif block.t == "Table" or block.t == "RawBlock" then
      total = total + table_rows({ block }) * TABLE_ROW
    else
      total = total + math.ceil(length(block) / TEXT_COLUMNS) * TEXT_LINE
    end
  end
  return total
end

local function is_diagram(raw) return raw.text:find('<pre class="diagram"', 1, true) ~= nil end

local function is_figure(block)
  local drawn = collect({ block }, "RawBlock"):find_if(is_diagram)
  return prefix(block) == "fig" or drawn ~= nil or #collect({ block }, "Image") > 0
end

--- The least room in which a figure is still easy to read. The browser gives it what is left over.
local function figure_height(block)
  local images, picture = collect({ block }, "Image"), SMALLEST_FIGURE
  local options = block.attributes or {}
  if options.explorer or #images > (tonumber(options["layout-ncol"]) or 1) then return WHOLE_SLIDE end
  local caption = length(block)
  if images[1] then
    local width, tall = tonumber(images[1].attributes.width), tonumber(images[1].attributes.height)
    if width and tall then picture = math.min(tall * 1.2, tall * WIDTH / width / #images, WHOLE_SLIDE - 70) end
  end
  return picture + math.ceil((caption + 10) / CAPTION_COLUMNS) * CAPTION_LINE + 8
end

-- What is said

local function aside(text) return pandoc.Emph("[" .. text .. "]") end

--- Blocks made fit for the speaker's window. What has a number stays, so that later numbers hold.
local function spoken(blocks)
  return pandoc.Blocks(blocks):walk({
    Header = function(header) return pandoc.Para(pandoc.Strong(header.content)) end,
    HorizontalRule = function() return {} end,
    CodeBlock = function(code) if has(code, "cell-code") then return {} end end,
    RawBlock = function(raw) if is_diagram(raw) then return pandoc.Para(aside("Diagram on the page")) end end,
    Note = function(note)
      return List({ pandoc.Str(" (Aside: ") }) .. pandoc.utils.blocks_to_inlines(note.content) .. { pandoc.Str(")") }
    end,
    Div = function(div)
      if div.attributes.title then div.content:insert(1, pandoc.Para(pandoc.Strong(div.attributes.title))) end
      div.attributes.explorer = nil
      local conditional = has(div, "content-hidden") or has(div, "content-visible") or has(div, "hidden")
      if div.identifier == "" and not conditional then return div.content end
      return div
    end,
  })
end

local function said(blocks) return { blocks = spoken(blocks), last = blocks[#blocks] } end

-- What is shown

local function shown(kind, blocks, tall, attached)
  blocks = pandoc.Blocks(blocks)
  return { kind = kind, blocks = blocks, height = tall or height(blocks), attached = attached }
end

local function sentences(inlines)
  local found = List({ List() })
  for i, inline in ipairs(inlines) do
    local before = i > 1 and inlines[i - 1].t ~= "Math" and inlines[i - 1]
    if before and before.t == "Note" and i > 2 then before = inlines[i - 2] end
    local word = before and stringify(before) or ""
    if is_gap(inline) and word:gsub("”$", ""):find("[.?!]%)?$") and not ABBREVIATIONS[word] then
      found:insert(List())
    elseif inline.t ~= "Note" then
      found[#found]:insert(inline)
    end
  end
  return found:filter(function(sentence) return stringify(sentence):find("%S") end)
end

local function context(sentence)
  local fits = sentence and length(sentence) <= SHORT_SENTENCE and not sentence:find_if(is_display)
  return fits and { pandoc.Para(sentence) } or {}
end

--- The end of the prose just added, which leads in to whatever comes next.
local function lead_in(items)
  local prose = items[#items] and items[#items].last
  local all = prose and prose.t == "Para" and sentences(prose.content) or List()
  local last, both = all:at(-1), #all > 1 and all:at(-2) .. { pandoc.Space() } .. all:at(-1)
  if last and both and length(last) < TEXT_COLUMNS and #context(both) > 0 then return context(both) end
  return context(last)
end

--- A paragraph's labelled equations are shown, each inside the sentence that it is part of.
local function add_paragraph(items, inlines)
  for i, inline in ipairs(inlines) do
    local label = i + 1
    while inlines[label] and is_gap(inlines[label]) do label = label + 1 end
    if is_display(inline) and inlines[label] and stringify(inlines[label]):find("^{#eq%-") then
      if i > 1 then items:insert(said({ pandoc.Para(slice(inlines, 1, i - 1)) })) end
      local equation = List(lead_in(items)) .. { pandoc.Para(slice(inlines, i, label)) }
      items:insert(shown("equation", equation))
      items:insert(said({ pandoc.Para({ inline }) }))
      items[#items].follows, items[#items].last = true, nil
      local rest = slice(inlines, label + 1, #inlines)
      while rest[1] and is_gap(rest[1]) do rest:remove(1) end
      return #rest > 0 and add_paragraph(items, rest)
    end
  end
  local item, equation = said({ pandoc.Para(inlines) }), items[#items - 1]
  if equation and equation.kind == "equation" and inlines[1].t == "Str" and inlines[1].text:find("^%l") then
    equation.blocks:extend(context(sentences(inlines)[1])) -- "where x is ..."
    equation.height, item.follows = height(equation.blocks), true
    if #sentences(inlines) < 3 then item.last = nil end -- or it would lead in to the next as well
  end
  items:insert(item)
end

--- Code cut into pieces that fit a slide, at a blank line where there is one.
local function add_code(items, code, text)
  local lines, first, lead = lines_of(text), 1, lead_in(items)
  while first <= #lines do
    local left = #lines - first + 1
    local last, even = #lines, first + math.ceil(left / math.ceil(left / SLIDE_LINES)) - 1
    if left > SLIDE_LINES then
      local best
      for i = first + 3, math.min(first + SLIDE_LINES, #lines - 2) do
        local next_line = lines[i + 1]:match("^%s*(.*)")
        local cost = math.abs(i - even) - ((next_line:find("^def ") or next_line:find("^@")) and 8 or 0)
        if lines[i] == "" and (not best or cost < best) then best, last = cost, i - 1 end
      end
      if not best then last = even end
    end
    local piece = code:clone()
    piece.text = table.concat(lines, "\n", first, last):gsub("%s+$", "")
    if first > 1 then piece.identifier, piece.attributes["lst-cap"] = "", nil end
    items:insert(shown("code", { piece }, height({ piece }) + (piece.attributes.filename and 30 or 0)))
    if first == 1 and #lead > 0 then items[#items].lead = shown("text", lead) end
    items[#items].listing = has(code, "library-source")
    first = last + 1
    while lines[first] == "" do first = first + 1 end
  end
end

local function shorten_docstrings(text)
  return (text:gsub('(:\n%s*r?""")(.-)"""', function(opening, body)
    return opening .. body:gsub("\n%s*\n.*", "") .. '"""'
  end))
end

local function without_setup(text)
  text = ("\n" .. text .. "\n"):gsub("\nfrom [%w_.]+ import %b()", "")
  local kept = lines_of(text):filter(function(line)
    return not (line:find("^import ") or line:find("^from [%w_.]+ import ") or line:find("^use_style%(%)"))
  end)
  return (table.concat(kept, "\n"):gsub("^%s*\n", ""):gsub("\n\n\n+", "\n\n"))
end

local function add_cell(items, cell, wanted)
  local outputs, before = List(), #items
  for _, block in ipairs(cell.content) do
    if block.t == "CodeBlock" and has(block, "cell-code") then
      local fold = block.attributes["code-fold"]
      local text = wanted and block.text or without_setup(block.text)
      local short = text:find("%S") and #lines_of(text) <= SHORT_CODE
      block.attributes["code-fold"], block.attributes["code-summary"] = nil, nil
      if wanted or short and fold ~= "true" and not has(block, "hidden") then add_code(items, block, text) end
    elseif not has(block, "cell-output-stderr") then
      outputs:insert(block)
    end
  end
  if #outputs == 0 then return end
  local attached = #items > before
  cell.content = outputs
  cell.classes = cell.classes:filter(function(class) return not class:find("^column%-") end)
  if is_figure(cell) then
    items:insert(shown("figure", { cell }, figure_height(cell), attached))
  elseif wanted or table_rows(outputs) <= SHORT_TABLE and height(outputs) <= SHORT_TABLE * TABLE_ROW then
    local caption = cell.attributes["tbl-cap"] and 2 * CAPTION_LINE or 0
    items:insert(shown("output", { cell }, height(outputs) + caption, attached))
  else
    items:insert(said({ pandoc.Para(aside("Too long for a slide; see the page")), cell }))
  end
end

--- A list is shown an entry at a time, so that a long one runs on to another slide.
local function add_list(items, list)
  for i, entry in ipairs(list.content) do
    local one = list.t == "BulletList" and pandoc.BulletList({ entry })
      or pandoc.OrderedList({ entry }, pandoc.ListAttributes(list.start + i - 1, list.style))
    items:insert(shown("text", { one }, height(entry) - 10, i > 1))
  end
end

local function is_list(block) return block.t == "BulletList" or block.t == "OrderedList" end

local function holds_slide_content(block)
  for _, div in ipairs(collect({ block }, "Div")) do
    if has(div, "on-slide") or has(div, "takeaway") or has(div, "cell") or is_figure(div) then return true end
  end
  return collect({ block }, "Str"):find_if(function(word) return word.text:find("^{#eq%-") end) ~= nil
end

--- `wanted` is true inside `.on-slide`, and false where nothing else is to be shown.
local function add(items, block, wanted)
  local callout = block.t == "Div" and block.classes:find_if(function(c) return c:find("^callout") end)
  local by_the_way = callout or has(block, "proof") or has(block, "column-margin")
  if has(block, "on-slide") then wanted = true end
  if has(block, "page-links") or block.t == "HorizontalRule" or block.identifier == "refs" then
    return
  elseif has(block, "hidden") or has(block, "content-hidden") or has(block, "content-visible") then
    items:insert({ blocks = pandoc.Blocks({ block }) })
  elseif has(block, "off-slide") or wanted == false then
    items:insert(said({ block }))
  elseif has(block, "cell") then
    add_cell(items, block, wanted)
  elseif has(block, "takeaway") then
    items:insert(shown("takeaway", { block }, height({ block }) + 20, true))
  elseif block.t == "CodeBlock" then
    local listing = has(block, "library-source")
    if wanted or listing or #lines_of(block.text) <= SHORT_CODE then
      add_code(items, block, listing and shorten_docstrings(block.text) or block.text)
    else
      items:insert(said({ block }))
    end
  elseif THEOREMS[prefix(block)] or callout and wanted then
    block.attributes.collapse = nil
    items:insert(shown("text", { block }, height({ block }) + 40))
  elseif block.t == "Table" or prefix(block) == "tbl" then
    items:insert(shown("output", { block }))
  elseif block.t == "Figure" or prefix(block) == "fig" or has(block, "diagram-figure")
    or block.t == "Para" and #block.content == 1 and block.content[1].t == "Image" then
    items:insert(shown("figure", { block }, figure_height(block)))
  elseif block.t == "Div" and (wanted or holds_slide_content(block)) and not prefix(block) then
    if by_the_way and not wanted then wanted = false end
    for i, child in ipairs(block.content) do
      local before = #items
      add(items, child, wanted)
      if wanted and i > 1 and items[before + 1] then items[before + 1].attached = true end
    end
  elseif wanted and is_list(block) and not holds_slide_content(block) then
    add_list(items, block)
  elseif is_list(block) and holds_slide_content(block) then
    for _, entry in ipairs(block.content) do
      for _, child in ipairs(entry) do add(items, child.t == "Plain" and pandoc.Para(child.content) or child) end
    end
  elseif wanted then
    items:insert(shown("text", { block.t == "Header" and pandoc.Para(pandoc.Strong(block.content)) or block }))
  elseif block.t == "Para" then
    add_paragraph(items, block.content)
  else
    local near = items[#items] and (items[#items].kind or items[#items].follows)
    items:insert(said({ block }))
    items[#items].follows = by_the_way and near
  end
end

--- A section of prose alone shows its first list, or else the first sentence of each paragraph.
local function outline(blocks)
  local items, points = List(), List()
  local list = blocks:find_if(is_list)
  for _, block in ipairs(blocks) do
    add(items, block, block == list or nil)
    if block.t == "Para" and #points < 4 then
      local first = sentences(block.content)[1]
      if first and not first:find_if(is_display) then points:insert({ pandoc.Plain(first) }) end
    end
  end
  if not list and #points > 0 then
    local lead = #points == 1 and pandoc.Para(points[1][1].content) or pandoc.BulletList(points)
    items:insert(1, shown("text", { lead }))
  end
  return items
end

--- A paragraph of four lines or more, with each sentence starting a line. Nothing for any other item.
local function by_sentence(item)
  local para = item.kind == "text" and #item.blocks == 1 and item.blocks[1]
  if not para or para.t ~= "Para" or para.content:find_if(is_display) or length(para) <= 3 * TEXT_COLUMNS then return end
  return shown("text", { pandoc.Div(sentences(para.content):map(function(s) return pandoc.Para(s) end)) })
end

local function is_shown(item) return item.kind ~= nil end

--- The items of one section. `mode` is "opening", "teaching", or "homework", which shows only
--- what is marked `.on-slide`.
local function items_of(blocks, mode)
  local items = List()
  for _, block in ipairs(blocks) do
    if mode == "homework" then add(items, block:clone(), false) else add(items, block:clone()) end
  end
  if mode == "teaching" and not items:find_if(is_shown) then items = outline(blocks) end

  local result = List() -- a footnote on a slide is said after it
  for _, item in ipairs(items) do
    local notes = collect(item.blocks, "Note")
    item.blocks = item.blocks:walk({ Note = function() return {} end })
    if #item.blocks > 0 then result:insert(item) end
    for _, note in ipairs(notes) do result:insert({ blocks = spoken(note.content), follows = true }) end
  end
  return result
end

return { of = items_of, is_shown = is_shown, by_sentence = by_sentence, collect = collect }
