#!/bin/sh
# Pretends to take jobs for one environment, and asks for confirmation before each.
echo "$1 is waiting for a job"
while read -r job; do
  printf '%s on %s? [y/N] ' "$job" "$1"
  read -r answer
  if [ "$answer" = y ]; then echo "result: $job done on $1"; else echo "result: $1 left alone"; fi
done
