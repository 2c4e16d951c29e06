# Naive kernels beside their twins that follow the advice.
