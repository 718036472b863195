- entry_type: invariant_set
  metadata:
    format_version: "2.1"
    uuid: 5c1a9d42-7e60-4b8f-9f13-2a4b6c8d0e1f
    creation_time: "2026-01-15T09:30:00Z"
    producer: {name: handwritten, version: "1"}
    task:
      input_files: [drain.c]
      input_file_hashes: {drain.c: "0000000000000000000000000000000000000000000000000000000000000000"}
      specification: CHECK( init(main()), LTL(G ! call(reach_error())) )
      data_model: ILP32
      language: C
  content:
    - invariant:
        type: loop_invariant
        location: {file_name: drain.c, line: 16, column: 5, function: main}
        value: calls + level == start
        format: c_expression
    - contract:
        type: function_contract
        location: {file_name: drain.c, line: 5, column: 1}
        requires: level > 0
        ensures: \result == level - 1 && calls == \at(calls, Old) + 1
        format: ext_c_expression
