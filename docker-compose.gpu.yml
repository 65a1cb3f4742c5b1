# docker compose -f docker-compose.yml -f docker-compose.gpu.yml up
x-gpu: &gpu
  build:
    args: {TORCH_INDEX_URL: ""}  # The default build of torch for Linux is the one with CUDA.
  environment:
    VERIDIC_DEVICE: cuda  # A missing GPU is then an error, not a slow service.
  deploy:
    resources:
      reservations:
        devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

services:
  ranker: *gpu
  verifier: *gpu
