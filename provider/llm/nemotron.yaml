model: nemotron-3.5-lightning
label: {en_US: Nemotron 3.5 Lightning, ja_JP: Nemotron 3.5 Lightning}
model_type: llm
features: [agent-thought, tool-call, multi-tool-call, stream-tool-call, structured-output]
model_properties: {mode: chat, context_size: 131072}
# Dify wants the rules in each model's own file; a test keeps the files alike.
parameter_rules:
  - {name: temperature, type: float, default: 1.0, min: 0, max: 2, label: {en_US: Temperature, ja_JP: 温度}}
  - {name: top_p, type: float, default: 0.95, min: 0.01, max: 1, label: {en_US: Top P, ja_JP: Top P}}
  - {name: presence_penalty, type: float, default: 0, min: -2, max: 2, label: {en_US: Presence penalty, ja_JP: 存在ペナルティ}}
  - {name: frequency_penalty, type: float, default: 0, min: -2, max: 2, label: {en_US: Frequency penalty, ja_JP: 頻度ペナルティ}}
  - {name: seed, type: int, label: {en_US: Seed, ja_JP: シード}}
  - {name: max_tokens, type: int, default: 8192, min: 1, max: 131072, label: {en_US: Max tokens, ja_JP: 最大トークン数}}
  - {name: enable_thinking, type: boolean, default: false, label: {en_US: Think first (slower), ja_JP: 回答前に思考する（低速）}}
  - {name: thinking_budget, type: int, default: 1024, min: 1, max: 131072, label: {en_US: Thinking budget in tokens, ja_JP: 思考の上限（トークン）}}
  - {name: response_format, type: string, options: [text, json_object, json_schema], label: {en_US: Response format, ja_JP: 応答形式}}
  - {name: json_schema, type: text, label: {en_US: JSON schema, ja_JP: JSON スキーマ}}
  - {name: time_limit, type: int, default: 570, min: 1, max: 7200, label: {en_US: Time limit in seconds, ja_JP: 制限時間（秒）}}
  - {name: job_id, type: string, label: {en_US: Job ID (groups calls), ja_JP: ジョブ ID（呼び出しをまとめる）}}
  - {name: purpose, type: string, label: {en_US: Purpose (labels the call), ja_JP: 用途（呼び出しの分類）}}
