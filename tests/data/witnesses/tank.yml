# Three pourings of 9 fill the tank.
- entry_type: violation_sequence
  metadata:
    format_version: "2.0"
    uuid: 0b7e6f0c-52d1-4a3e-8c55-6d0e1f2a3b4c
    creation_time: 2026-01-15T09:30:00+0000
    producer: {name: handwritten}
    task:
      input_files: [./tank.c]
      input_file_hashes: {./tank.c: "0000000000000000000000000000000000000000000000000000000000000000"}
      specification: G ! call(reach_error())
      data_model: LP64
      language: C
  content:
    - segment:
        - waypoint:
            type: function_return
            action: follow
            constraint: &nine {value: '\result == 9', format: acsl_expression}
            location: &input {file_name: ./tank.c, line: 13, column: 51}
    - segment:
        - waypoint: {type: function_return, action: follow, constraint: *nine, location: *input}
    - segment:
        - waypoint: {type: function_return, action: follow, constraint: *nine, location: *input}
    - segment:
        - waypoint:
            location: {file_name: ./tank.c, line: 14}
            constraint: {value: 27}
            action: follow
            type: branching
    - segment:
        - waypoint:
            type: target
            action: follow
            location: {file_name: ./tank.c, line: 18, column: 9, function: main}
