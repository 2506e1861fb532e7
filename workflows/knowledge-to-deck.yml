kind: app
version: 0.6.0
app:
  name: Knowledge to deck / ナレッジから資料を作成
  description: A deck from your knowledge base. Choose that in the retrieval node first. / ナレッジから資料を作ります。先に知識検索ノードでナレッジを選んでください。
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
      - {id: start-retrieve, source: start, target: retrieve, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: start, targetType: knowledge-retrieval}}
      - {id: retrieve-write, source: retrieve, target: write, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: knowledge-retrieval, targetType: tool}}
      - {id: write-end, source: write, target: end, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: tool, targetType: end}}
    nodes:
      - id: start
        type: custom
        position: {x: 40, y: 200}
        data:
          type: start
          title: Start / 開始
          variables:
            - {variable: topic, label: "Topic / テーマ", type: paragraph, required: true, max_length: 250}
            - {variable: audience, label: "Audience / 対象者", type: text-input, required: false, max_length: 256}
            - {variable: slides, label: "Slides / 枚数", type: number, required: false}
            - {variable: language, label: "Language / 言語 (ja, en)", type: text-input, required: false, max_length: 48}
            - {variable: template_name, label: "Saved template / 保存済みテンプレート", type: text-input, required: false,
               max_length: 60}
      - id: retrieve
        type: custom
        position: {x: 340, y: 200}
        data:
          type: knowledge-retrieval
          title: Choose your knowledge here / ナレッジを選択
          query_variable_selector: [start, topic]
          dataset_ids: []
          retrieval_mode: multiple
          multiple_retrieval_config: {top_k: 10, reranking_enable: false}
      - id: write
        type: custom
        position: {x: 640, y: 200}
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
            knowledge: {type: variable, value: [retrieve, result]}
            model:
              type: constant
              value: {provider: draftdeck/draftdeck/draftdeck, model: draftdeck, model_type: llm, mode: chat,
                      completion_params: {}}
          tool_parameters:
            topic: {type: mixed, value: "{{#start.topic#}}"}
            audience: {type: mixed, value: "{{#start.audience#}}"}
            slides: {type: variable, value: [start, slides]}
            language: {type: mixed, value: "{{#start.language#}}"}
            template_name: {type: mixed, value: "{{#start.template_name#}}"}
            job_id: {type: mixed, value: "run-{{#sys.workflow_run_id#}}"}
      - id: end
        type: custom
        position: {x: 940, y: 200}
        data:
          type: end
          title: End / 終了
          outputs:
            - {variable: progress, value_selector: [write, progress], value_type: string}
            - {variable: deck, value_selector: [write, files], value_type: "array[file]"}
            - {variable: warnings, value_selector: [write, warnings], value_type: "array[string]"}
            - {variable: markdown, value_selector: [write, markdown], value_type: string}
            - {variable: job, value_selector: [write, job], value_type: object}
