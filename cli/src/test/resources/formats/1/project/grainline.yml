name: format_1
start: 2024-01-01
