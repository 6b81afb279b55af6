# For `opstat check`. Every op that matches must keep the limit, and at least one must match.
budgets:
  - {op: '^onnx\.Gemm$', column: p90, max: 2.2ms}
  - {op: 'Relu|Softmax', column: percent, max: 10}
