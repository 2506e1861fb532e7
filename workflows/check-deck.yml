kind: app
version: 0.6.0
app:
  name: Check a deck / 資料を検証
  description: Any deck is checked against its sources, claim by claim. / どの資料でも、記述ごとに元の文書と照合します。
  mode: workflow
  icon: 📊
  icon_background: "#E4FBCC"
  use_icon_as_answer_icon: false
dependencies:
  - type: package
    value: {plugin_unique_identifier: "${provider_package}"}
  - type: package
    value: {plugin_unique_identifier: "${tools_package}"}
workflow:
  conversation_variables: []
  environment_variables: []
  features: {}
  graph:
    viewport: {x: 0, y: 0, zoom: 1}
    edges:
      - {id: start-check, source: start, target: check, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: start, targetType: tool}}
      - {id: check-end, source: check, target: end, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: tool, targetType: end}}
    nodes:
      - id: start
        type: custom
        position: {x: 40, y: 200}
        data:
          type: start
          title: Start / 開始
          variables:
            - variable: deck
              label: Deck / 資料
              type: file
              required: true
              allowed_file_types: [document, custom]
              allowed_file_extensions: [.pptx, .md]
              allowed_file_upload_methods: [local_file]
            - variable: documents
              label: Its sources / 元の文書
              type: file-list
              required: false
              max_length: 10
              allowed_file_types: [document, custom]
              allowed_file_extensions: ${source_suffixes}
              allowed_file_upload_methods: [local_file]
      - id: check
        type: custom
        position: {x: 340, y: 200}
        data:
          type: tool
          title: Check deck / 資料を検証
          provider_type: builtin
          provider_id: draftdeck/draftdeck_tools/draftdeck_tools
          provider_name: draftdeck/draftdeck_tools/draftdeck_tools
          tool_name: check_deck
          tool_label: Check deck
          tool_node_version: "2"
          tool_configurations:
            model:
              type: constant
              value: {provider: draftdeck/draftdeck/draftdeck, model: draftdeck, model_type: llm, mode: chat,
                      completion_params: {}}
          tool_parameters:
            deck_file: {type: variable, value: [start, deck]}
            documents: {type: variable, value: [start, documents]}
            job_id: {type: mixed, value: "run-{{#sys.workflow_run_id#}}"}
      - id: end
        type: custom
        position: {x: 640, y: 200}
        data:
          type: end
          title: End / 終了
          outputs:
            - {variable: progress, value_selector: [check, progress], value_type: string}
            - {variable: report, value_selector: [check, text], value_type: string}
            - {variable: unsupported, value_selector: [check, unsupported], value_type: number}
            - {variable: claims, value_selector: [check, claims], value_type: "array[object]"}
