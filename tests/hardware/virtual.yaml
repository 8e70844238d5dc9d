%YAML 1.1
---
table:
  model: virtual
  test_pattern: bars
  supported_formats:
    - { width: 640, height: 480, frame_rates: [30] }
