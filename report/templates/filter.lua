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
  local call = pandoc.List({ raw("#" .. name) })
  for _, span in ipairs(taken) do call:extend({ raw("["), span, raw("]") }) end
  call:insert(raw("["))
  return pandoc.List({ pandoc.Plain(call) }) .. div.content .. { pandoc.RawBlock(FORMAT, "]") }
end

local function colour(span)
  local name = (span.attributes.style or ""):match("color: (%a+)")
  if not name then return nil end
  if not typst then return pandoc.Span(span.content, { class = "verdict " .. name }) end
  return pandoc.List({ raw('#text(fill: colours.at("' .. name .. '"))[') }) .. span.content .. { raw("];") }
end

local function maths(formula)
  local display = formula.text:match("^\\displaystyle")
  formula.text = formula.text:gsub("^\\displaystyle ", "")
  if not typst then return pandoc.Span(formula, { class = display and "term large" or "term" }) end
  return { raw(display and "#fit(large: true)[" or "#fit["), formula, raw("];") }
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
  if document.meta.parts then return nil end
  return document:walk({ Header = function(header) header.level = header.level + 1; return header end })
end

return { { Span = colour, Math = maths }, { Table = table_, Div = environment }, { Pandoc = headings } }
