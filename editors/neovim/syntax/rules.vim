if exists("b:current_syntax")
  finish
endif

syntax iskeyword @,48-57,_,?,192-255

syntax keyword rulesControl break cancel continue elif else expect for given goto if let match remove require return
syntax keyword rulesControl say while ask choose do manual may new roll
syntax keyword rulesOperator and in is not or maybe
syntax keyword rulesConstant false none true

" Any other keyword can also be a name, so it goes by its place.
syntax match rulesDeclaration /\v^((override|amend|insert|drop|retire|needs)\s+)?(secret\s+)?(rulebook|library|use|needs\s+type|added|words|sides|const|die|enum|terrain|unit|record|marker|state|scenario|invariant|define|modifiers|table|chart|flowchart|sequence|menu|action|example|step|phase|on\s+(before|after))>/
syntax match rulesDeclaration /\v^\s+\zstogether\ze\s*:\s*(#.*)?$/
syntax match rulesDeclaration /\v^\s+\zs(step|phase|override|drop|secret)\ze\s+([-+]?\k|["`(])/
syntax match rulesControl /\v(^|:)@1<=\s*\zs(pass\ze\s*(#|$)|(rolls|answers)\ze\s+(-?\k|["`([]))/
syntax match rulesOperator /\v<(draw\s+from|list\s+of|any\s+of|to\s+choose|to\s+be\s+(offered|refused)|with\s+chance)>/
syntax match rulesOperator /\v((\k|[`")\]])\s)@5<=(after|as|asks|because|plural|before|by|extends|from|of|on|per|until|using|version)\ze\s+(\k|[`"([])/

syntax match rulesType /\v<\u\k*\l\k*>/
syntax match rulesNumber /\v<(\d+d\k+|d\d+|\d+(\.\d+)?)>/
syntax match rulesQuoted /`[^`]\+`/
syntax match rulesCitation /\v\@\k+([.-]\k+)*/
syntax match rulesComment /#.*/ contains=@Spell
syntax match rulesRow /\v^\s*\|([^|#"]*\|)*/ contains=rulesBar,rulesNumber
syntax match rulesBar /[|\\]/ contained
syntax region rulesText start=/"/ end=/"/ end=/$/ contains=rulesEscape,rulesHole,@Spell
syntax match rulesHole /{[^{}]*}/ contained
syntax match rulesEscape /\\.\|{{\|}}/ contained

highlight default link rulesControl Statement
highlight default link rulesOperator Keyword
highlight default link rulesDeclaration Keyword
highlight default link rulesConstant Constant
highlight default link rulesType Type
highlight default link rulesNumber Number
highlight default link rulesCitation Special
highlight default link rulesComment Comment
highlight default link rulesBar Delimiter
highlight default link rulesText String
highlight default link rulesHole Identifier
highlight default link rulesEscape SpecialChar

let b:current_syntax = "rules"
