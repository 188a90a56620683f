pool:
  executors:
    orders:
      core-size: 2
