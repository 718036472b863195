- entry_type: violation_sequence
  metadata:
    format_version: '2.0'
    uuid: '1da32506-336a-5183-862b-375fd34b57a8'
    creation_time: '2026-12-25T17:57:58Z'
    producer:
      name: 'Vouch'
      version: '0.1.0'
      description: 'vouch.initial: 28: __blocks = {1073741824, 4, 1082130432, 4}; 28: __contents = {1073741824, 4, 0, 77}; 28: __earlier_configure = {2, 1073741824, 3}; 28: __argument_misses = {1082130432};'
    task:
      input_files:
      - 'gate.c'
      input_file_hashes:
        'gate.c': '8ffc6f034b973586c54a2c0bd0ed1cd0a69df23a949ea9a039361340a0e262ae'
      specification: 'CHECK( init(in_one_mode()), LTL(G valid-deref) )'
      data_model: LP64
      language: C
  content:
  - segment:
    - waypoint:
        type: assumption
        action: follow
        constraint:
          value: 'value == 0 && misses != 0'
          format: c_expression
        location:
          file_name: 'gate.c'
          line: 30
          column: 5
          function: 'in_one_mode'
  - segment:
    - waypoint:
        type: target
        action: follow
        location:
          file_name: 'gate.c'
          line: 34
          column: 5
          function: 'in_one_mode'
