kind: app
version: 0.6.0
app:
  name: Deck chat / 対話で資料を作成・修正
  description: The first message makes a deck, and each later one revises it. / 最初のメッセージで資料を作り、以降のメッセージで修正します。
  mode: advanced-chat
  icon: 📊
  icon_background: "#E4FBCC"
  use_icon_as_answer_icon: false
dependencies:
  - type: package
    value: {plugin_unique_identifier: "${provider_package}"}
  - type: package
    value: {plugin_unique_identifier: "${tools_package}"}
workflow:
  conversation_variables:
    - id: 6f1d2c54-8a37-4b90-9c1e-5d2b7a40e3f8
      name: deck
      description: The deck so far, as Markdown / 現在の資料（Markdown）
      value_type: string
      value: ""
      selector: [conversation, deck]
    - id: 0b9e7c13-52d4-4a68-8f27-c3a1e6d94b05
      name: made_with
      description: The inputs that the deck was made with / 作成時に使った入力
      value_type: string
      value: ""
      selector: [conversation, made_with]
  environment_variables: []
  features:
    opening_statement: |-
      Tell me what the deck is for. Then ask for changes, such as "Merge slides 3 and 4". For another deck, start a new chat.

      どのような資料が必要か教えてください。作成後は「スライド 3 と 4 を統合して」のように修正を指示できます。別の資料は新しいチャットで作成してください。
    # A conversation cannot keep an attachment, so files go in the form, which every turn gets.
    file_upload: {enabled: false}
  graph:
    viewport: {x: 0, y: 0, zoom: 0.8}
    edges:
      - {id: start-first, source: start, target: first, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: start, targetType: if-else}}
      - {id: first-write, source: first, target: write, sourceHandle: "true", targetHandle: target, type: custom,
         data: {sourceType: if-else, targetType: tool}}
      - {id: write-keep_new, source: write, target: keep_new, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: tool, targetType: assigner}}
      - {id: keep_new-show_new, source: keep_new, target: show_new, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: assigner, targetType: answer}}
      - {id: first-revise, source: first, target: revise, sourceHandle: "false", targetHandle: target, type: custom,
         data: {sourceType: if-else, targetType: tool}}
      - {id: revise-keep_revised, source: revise, target: keep_revised, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: tool, targetType: assigner}}
      - {id: keep_revised-show_revised, source: keep_revised, target: show_revised, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: assigner, targetType: answer}}
    nodes:
      - id: start
        type: custom
        position: {x: 40, y: 200}
        data:
          type: start
          title: Start / 開始
          variables:
            - variable: documents
              label: Documents / 文書
              type: file-list
              required: false
              max_length: 10
              allowed_file_types: [document, custom]
              allowed_file_extensions: ${source_suffixes}
              allowed_file_upload_methods: [local_file]
            - {variable: audience, label: "Audience / 対象者", type: text-input, required: false, max_length: 256}
            - {variable: kind, label: "Kind / 資料の種類", type: select, required: false,
               options: [decision, report, proposal, training, talk]}
            - {variable: slides, label: "Slides / 枚数", type: number, required: false}
            - {variable: language, label: "Language / 言語 (ja, en)", type: text-input, required: false, max_length: 48}
            - {variable: template_name, label: "Saved template / 保存済みテンプレート", type: text-input, required: false,
               max_length: 60}
            - variable: template
              label: Template / テンプレート
              type: file
              required: false
              allowed_file_types: [document, custom]
              allowed_file_extensions: [.pptx, .potx]
              allowed_file_upload_methods: [local_file]
      - id: first
        type: custom
        position: {x: 340, y: 200}
        data:
          type: if-else
          title: No deck yet? / 資料は未作成？
          cases:
            - id: "true"
              case_id: "true"
              logical_operator: and
              conditions:
                - {id: no-deck, variable_selector: [conversation, deck], varType: string, comparison_operator: empty, value: ""}
      - id: write
        type: custom
        position: {x: 640, y: 100}
        data:
          type: tool
          title: Write deck / 資料を作成
          provider_type: builtin
          provider_id: draftdeck/draftdeck_tools/draftdeck_tools
          provider_name: draftdeck/draftdeck_tools/draftdeck_tools
          tool_name: write_deck
          tool_label: Write deck
          tool_node_version: "2"
          tool_configurations:
            model:
              type: constant
              value: {provider: draftdeck/draftdeck/draftdeck, model: draftdeck, model_type: llm, mode: chat,
                      completion_params: {}}
          tool_parameters:
            topic: {type: mixed, value: "{{#sys.query#}}"}
            documents: {type: variable, value: [start, documents]}
            audience: {type: mixed, value: "{{#start.audience#}}"}
            kind: {type: variable, value: [start, kind]}
            slides: {type: variable, value: [start, slides]}
            language: {type: mixed, value: "{{#start.language#}}"}
            template_name: {type: mixed, value: "{{#start.template_name#}}"}
            template: {type: variable, value: [start, template]}
            job_id: {type: mixed, value: "chat-{{#sys.conversation_id#}}"}
      - id: keep_new
        type: custom
        position: {x: 940, y: 100}
        data:
          type: assigner
          title: Keep the deck / 資料を保持
          version: "2"
          items:
            - {variable_selector: [conversation, deck], operation: over-write, input_type: variable, value: [write, markdown]}
            - {variable_selector: [conversation, made_with], operation: over-write, input_type: variable, value: [write, made_with]}
      - id: show_new
        type: custom
        position: {x: 1240, y: 100}
        data:
          type: answer
          title: Answer / 回答
          variables: []
          answer: |-
            {{#write.progress#}}
            {{#write.text#}}

            {{#write.files#}}
      - id: revise
        type: custom
        position: {x: 640, y: 340}
        data:
          type: tool
          title: Revise deck / 資料を修正
          provider_type: builtin
          provider_id: draftdeck/draftdeck_tools/draftdeck_tools
          provider_name: draftdeck/draftdeck_tools/draftdeck_tools
          tool_name: revise_deck
          tool_label: Revise deck
          tool_node_version: "2"
          tool_configurations:
            model:
              type: constant
              value: {provider: draftdeck/draftdeck/draftdeck, model: draftdeck, model_type: llm, mode: chat,
                      completion_params: {}}
            needs: {type: mixed, value: "{{#conversation.made_with#}}"}
            answers: {type: constant, value: true}
          tool_parameters:
            deck: {type: mixed, value: "{{#conversation.deck#}}"}
            instruction: {type: mixed, value: "{{#sys.query#}}"}
            documents: {type: variable, value: [start, documents]}
            template_name: {type: mixed, value: "{{#start.template_name#}}"}
            template: {type: variable, value: [start, template]}
            job_id: {type: mixed, value: "chat-{{#sys.conversation_id#}}"}
      - id: keep_revised
        type: custom
        position: {x: 940, y: 340}
        data:
          type: assigner
          title: Keep the deck / 資料を保持
          version: "2"
          items:
            - {variable_selector: [conversation, deck], operation: over-write, input_type: variable, value: [revise, markdown]}
      - id: show_revised
        type: custom
        position: {x: 1240, y: 340}
        data:
          type: answer
          title: Answer / 回答
          variables: []
          answer: |-
            {{#revise.progress#}}
            {{#revise.text#}}

            {{#revise.files#}}
