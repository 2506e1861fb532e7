kind: app
version: 0.6.0
app:
  name: Outline and parallel slides / 構成案から並列に作成
  description: An outline, then every slide at once in an iteration that you can extend. / 構成案を作り、イテレーションで全スライドを並列に書きます。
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
    viewport: {x: 0, y: 0, zoom: 0.7}
    edges:
      - {id: start-plan, source: start, target: plan, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: start, targetType: tool}}
      - {id: plan-each, source: plan, target: each, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: tool, targetType: iteration}}
      - {id: eachstart-slide, source: eachstart, target: slide, sourceHandle: source, targetHandle: target, type: custom, zIndex: 1002,
         data: {sourceType: iteration-start, targetType: llm, isInIteration: true, iteration_id: each}}
      - {id: each-render, source: each, target: render, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: iteration, targetType: tool}}
      - {id: render-end, source: render, target: end, sourceHandle: source, targetHandle: target, type: custom,
         data: {sourceType: tool, targetType: end}}
    nodes:
      - id: start
        type: custom
        position: {x: 40, y: 200}
        data:
          type: start
          title: Start / 開始
          variables:
            - {variable: topic, label: "Topic / テーマ", type: paragraph, required: true, max_length: 4000}
            - variable: documents
              label: Documents / 文書
              type: file-list
              required: false
              max_length: 10
              allowed_file_types: [document, custom]
              allowed_file_extensions: ${source_suffixes}
              allowed_file_upload_methods: [local_file]
            - {variable: audience, label: "Audience / 対象者", type: text-input, required: false, max_length: 256}
            - {variable: slides, label: "Slides / 枚数", type: number, required: false, default: 8}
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
            - {variable: theme, label: "Theme, if no template / デザイン（テンプレートなしの場合）", type: select, required: false,
               options: [light, dark, business]}
      - id: plan
        type: custom
        position: {x: 340, y: 200}
        data:
          type: tool
          title: Plan slides / 構成案を作成
          provider_type: builtin
          provider_id: draftdeck/draftdeck_tools/draftdeck_tools
          provider_name: draftdeck/draftdeck_tools/draftdeck_tools
          tool_name: plan_slides
          tool_label: Plan slides
          tool_node_version: "2"
          tool_configurations:
            model:
              type: constant
              value: {provider: draftdeck/draftdeck/draftdeck, model: draftdeck, model_type: llm, mode: chat,
                      completion_params: {}}
          tool_parameters:
            topic: {type: mixed, value: "{{#start.topic#}}"}
            documents: {type: variable, value: [start, documents]}
            audience: {type: mixed, value: "{{#start.audience#}}"}
            slides: {type: variable, value: [start, slides]}
            language: {type: mixed, value: "{{#start.language#}}"}
            job_id: {type: mixed, value: "run-{{#sys.workflow_run_id#}}"}
      - id: each
        type: custom
        position: {x: 640, y: 200}
        width: 400
        height: 220
        zIndex: 1
        data:
          type: iteration
          title: Every slide at once / 全スライドを並列に
          width: 400
          height: 220
          start_node_id: eachstart
          iterator_selector: [plan, prompts]
          iterator_input_type: array[string]
          output_selector: [slide, text]
          output_type: array[string]
          is_parallel: true
          parallel_nums: 10
          error_handle_mode: continue-on-error
      - id: eachstart
        type: custom-iteration-start
        parentId: each
        position: {x: 24, y: 68}
        draggable: false
        selectable: false
        zIndex: 1002
        data: {type: iteration-start, title: "", isInIteration: true}
      - id: slide
        type: custom
        parentId: each
        position: {x: 128, y: 68}
        zIndex: 1002
        data:
          type: llm
          title: Write one slide / 1 枚を書く
          isInIteration: true
          iteration_id: each
          model:
            provider: draftdeck/draftdeck/draftdeck
            name: draftdeck
            mode: chat
            completion_params: {temperature: 0.4, max_tokens: 1024, purpose: slide,
                                enable_thinking: false, job_id: "run-{{#sys.workflow_run_id#}}"}
          context: {enabled: false, variable_selector: []}
          vision: {enabled: false}
          reasoning_format: separated
          prompt_template:
            - {role: user, text: "{{#each.item#}}"}
      - id: render
        type: custom
        position: {x: 1100, y: 200}
        data:
          type: tool
          title: Render deck / 資料を出力
          provider_type: builtin
          provider_id: draftdeck/draftdeck_tools/draftdeck_tools
          provider_name: draftdeck/draftdeck_tools/draftdeck_tools
          tool_name: render_deck
          tool_label: Render deck
          tool_node_version: "2"
          tool_configurations: {}
          tool_parameters:
            deck: {type: mixed, value: "{{#plan.cover#}}"}
            more_slides: {type: variable, value: [each, output]}
            template_name: {type: mixed, value: "{{#start.template_name#}}"}
            template: {type: variable, value: [start, template]}
            theme: {type: variable, value: [start, theme]}
            job_id: {type: mixed, value: "run-{{#sys.workflow_run_id#}}"}
      - id: end
        type: custom
        position: {x: 1400, y: 200}
        data:
          type: end
          title: End / 終了
          outputs:
            - {variable: deck, value_selector: [render, files], value_type: "array[file]"}
            - {variable: warnings, value_selector: [render, warnings], value_type: "array[string]"}
            - {variable: outline_warnings, value_selector: [plan, warnings], value_type: "array[string]"}
            - {variable: markdown, value_selector: [render, markdown], value_type: string}
            - {variable: job, value_selector: [render, job], value_type: object}
