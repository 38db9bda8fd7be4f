-- Gives the environments of report.tex their meaning in Typst and HTML, and mends what pandoc drops.

local typst = FORMAT == "typst"
local arguments = { step = 2, statement = 1 }

local function raw(text) return pandoc.RawInline(FORMAT, text) end

-- Pandoc leaves an environment's arguments as spans at the start of its first paragraph.
local function take_arguments(div, count)
  local inlines, taken = div.content[1].content, pandoc.List()
  for _ = 1, count do taken:insert(inlines:remove(1)) end
  while inlines[1] and (inlines[1].t == "Space" or inlines[1].t == "SoftBreak") do inlines:remove(1) end
  if #inlines == 0 then div.content:remove(1) end
  return taken
end

local function environment(div)
  local name = div.classes[1]
  local taken = arguments[name] and take_arguments(div, arguments[name]) or pandoc.List()
  if not typst then
    local margins = taken:map(function(span) return pandoc.Div(pandoc.Plain(span.content)) end)
    if #margins > 0 then div.content = margins .. { pandoc.Div(div.content) } end
    return div
  end
  if #taken > 0 then
    -- Within the first line, so that they share its baseline.
    local margins = pandoc.List({ raw("#" .. name .. "-margins") })
    for _, span in ipairs(taken) do margins:extend({ raw("["), span, raw("]") }) end
    local first = div.content:find_if(function(block) return block.t == "Para" end)
    first.content = margins .. { raw(";") } .. first.content
  end
  return pandoc.List({ pandoc.RawBlock(FORMAT, "#" .. name .. "[") }) .. div.content .. { pandoc.RawBlock(FORMAT, "]") }
end

local function colour(span)
  local name = (span.attributes.style or ""):match("color: (%a+)")
  if not name then return nil end
  if not typst then return pandoc.Span(span.content, { class = "verdict " .. name }) end
  local size = name == "faint" and ", size: 8pt" or ""
  return pandoc.List({ raw('#text(fill: colours.at("' .. name .. '")' .. size .. ")[") }) .. span.content .. { raw("];") }
end

-- Pandoc writes an operator's name as a string, and Typst pads every string and bar with spaces.
local function spaced_as_in_tex(formula)
  local text = formula.text
  if not (text:find("\\operatorname") or text:find("\\text") or text:find("|")) then return formula end
  local source = pandoc.write(pandoc.Pandoc(pandoc.Plain(formula)), "typst", { wrap_text = "none" })
  local operators = {}
  for star, name in formula.text:gmatch("\\operatorname(%*?){(%a+)}") do
    operators[name] = ('op("%s", limits: #%s)'):format(name, star ~= "")
  end
  source = source:gsub('"(%a+)"', operators)
  source = source:gsub('upright%(("[^"]*")%)', 'class("normal", op(%1))'):gsub("\\|", 'class("normal", bar.v)')
  return raw((source:gsub("\n$", "")))
end

local function with_limits_below(source)
  for _, operator in ipairs({ "sum", "prod", "min", "max", "lim", "operatorname%*%b{}" }) do
    source = source:gsub("(\\" .. operator .. ")_", "%1\\limits_")
  end
  return source
end

-- A browser would break the line between a formula and the comma after it.
local function with_punctuation(inlines)
  if typst then return nil end
  for index = 2, #inlines do
    local term, word = inlines[index - 1], inlines[index]
    if term.t == "Span" and term.classes:includes("term") and word.t == "Str" then
      term.content:insert(pandoc.Str(word.text:match("^%p*")))
      word.text = word.text:gsub("^%p*", "")
    end
  end
  return inlines
end

local function maths(formula)
  local display = formula.text:match("^\\displaystyle")
  formula.text = formula.text:gsub("^\\displaystyle ", "")
  -- Pandoc would space a lone \lvert as a relation.
  formula.text = formula.text:gsub("\\[lr]vert", "|")
  if not typst then
    formula.text = display and with_limits_below(formula.text) or formula.text
    return pandoc.Span(formula, { class = display and "term large" or "term" })
  end
  -- Measuring is dear, and a short term always fits.
  local call = (#formula.text > 60 and "#fit" or "#term") .. (display and "(large: true)[" or "[")
  return { raw(call), spaced_as_in_tex(formula), raw("];") }
end

-- A browser wraps long words by itself, and these marks would be copied with the text.
local function unbroken(element)
  element.text = element.text:gsub("\u{200B}", "")
  return element
end

-- Typst would read -- as a dash, and -? as a soft hyphen.
local function without_shorthands(word)
  if word.text:find("%-[%-?]") then word.text = word.text:gsub("%-", "-\u{2060}") end
  return word
end

local function table_(element)
  if typst then
    element.classes:insert("typst:no-figure")
    return element
  end
  for _, column in ipairs(element.colspecs) do column[2] = nil end
  return element
end

-- Parts are level 1 and chapters level 2, whether or not this report has parts.
local function headings(document)
  local function levelled(header)
    header.level = document.meta.parts and math.max(header.level - 1, 1) or header.level + 1
    return header
  end
  return document:walk({ Header = levelled })
end

-- In a book each chapter starts a page, unless it follows the title of a part.
local function chapters(document)
  if not (typst and document.meta.contents) then return nil end
  local blocks = pandoc.List()
  for _, block in ipairs(document.blocks) do
    if block.t == "Header" and block.level == 2 and blocks[#blocks].t ~= "Header" then
      blocks:insert(pandoc.RawBlock(FORMAT, "#place.flush()#pagebreak(weak: true)"))
    end
    blocks:insert(block)
  end
  document.blocks = blocks
  return document
end

return {
  typst and { Str = without_shorthands } or { Str = unbroken, Code = unbroken },
  { Span = colour, Math = maths },
  { Inlines = with_punctuation, Table = table_, Div = environment },
  { Pandoc = headings },
  { Pandoc = chapters },
}
