" Highlights beamcc's pipelines.
if exists('b:current_syntax')
  finish
endif

" Any word can name a field, so these are matches that look at what is around them.
syntax match beamKeyword /\v%([^.]\.)@2<!<%(let|var|fn|if|else|for|while|in|break|continue|return|emit|and|or|not)>:@!/
syntax match beamDeclaration /\v%(%(^|[{;])\s*)@80<=<%(type|option|transform|dofn|state|import|extern)\ze\s+[[:alpha:]_`"']/
syntax match beamType /\v\.@1<!<%(int|float|bool|string|timestamp|duration|list|dict)>[(:]@!/
syntax match beamType /\v\.@1<!<\u\w*/
syntax match beamTransform /\v<\u\w*%(\.\u\w*)?\ze\(/
syntax keyword beamConstant true false null
syntax match beamNumber /\v%([^.]\.)@2<!<%(0[xX][0-9A-Fa-f_]+|\d[0-9_]*%(\.\d[0-9_]*)?%([eE][-+]?\d+|ms|[smhd])?)>/
syntax match beamOperator /|\|>>\|=>\|->/
syntax match beamQuotedName /`[^`]*`/
syntax match beamComment /#.*/ contains=@Spell

syntax region beamString start=/\z(["']\)/ end=/\z1/ end=/$/ contains=beamEscape
syntax region beamString start=/\<r\z(["']\)/ end=/\z1/ end=/$/
syntax region beamString start=/\<f\z(["']\)/ end=/\z1/ end=/$/ contains=beamEscape,beamHole,beamBrace
syntax region beamHole matchgroup=beamEscape start=/{/ end=/\v%(:[^{}]*)?\}/ oneline contained contains=TOP
syntax match beamBrace /{{\|}}/ contained
syntax match beamEscape /\\u{\x*}\|\\./ contained

highlight default link beamKeyword Keyword
highlight default link beamDeclaration Keyword
highlight default link beamType Type
highlight default link beamTransform Function
highlight default link beamConstant Constant
highlight default link beamNumber Number
highlight default link beamOperator Operator
highlight default link beamComment Comment
highlight default link beamString String
highlight default link beamBrace SpecialChar
highlight default link beamEscape SpecialChar

let b:current_syntax = 'beam'
