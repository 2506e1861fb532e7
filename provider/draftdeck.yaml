provider: draftdeck
label: {en_US: DraftDeck, ja_JP: DraftDeck}
description:
  en_US: Models served by the DraftDeck gateway or by vLLM.
  ja_JP: DraftDeck ゲートウェイまたは vLLM が提供するモデルです。
icon_small: {en_US: icon.svg, ja_JP: icon.svg}
icon_large: {en_US: logo.svg, ja_JP: logo.svg}
background: "#EEF3FC"
supported_model_types: [llm]
configurate_methods: [predefined-model, customizable-model]

provider_credential_schema:
  credential_form_schemas:
    - &url
      variable: url
      type: text-input
      required: true
      label: {en_US: Server URL, ja_JP: サーバー URL}
      placeholder:
        en_US: As draftdeck serve prints it, such as http://192.168.1.20:8700/v1
        ja_JP: draftdeck serve が表示する URL（例：http://192.168.1.20:8700/v1）
    - &api_key
      variable: api_key
      type: secret-input
      required: false
      label: {en_US: API key, ja_JP: API キー}
      placeholder: {en_US: Leave empty if the server has no key, ja_JP: サーバーにキーがない場合は空欄}

model_credential_schema:
  model:
    label: {en_US: Model name, ja_JP: モデル名}
    placeholder: {en_US: The name under which the server lists it, ja_JP: サーバーに登録されているモデル名}
  credential_form_schemas:
    - *url
    - *api_key
    - variable: context_size
      type: text-input
      required: false
      label: {en_US: Context size in tokens, ja_JP: コンテキスト長（トークン）}
      placeholder: {en_US: Leave empty to ask the server, ja_JP: 空欄の場合はサーバーから取得します}

models:
  llm:
    predefined: [provider/llm/*.yaml]

extra:
  python:
    provider_source: provider/draftdeck.py
    model_sources: [provider/llm/llm.py]
