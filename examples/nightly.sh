#!/bin/sh
# A nightly job: nightly.sh LABEL 'COMMAND'. COMMAND runs your program, and is given a file for its trace.
set -eu
label=$1 record=$2

# Two processes of one program differ by more than their runs do, so record three.
rm -rf tonight
mkdir -p tonight history
for process in 1 2 3; do
    $record "tonight/$process"
done

count=$(find history -name '*.json' | wc -l)
opstat tonight --by op,file,run --label "$label" -o "history/$((count + 1)).json"
opstat trend history -w 1 -o trend.html

# The status is 1 if it got slower. comment.md is ready for a pull request.
if [ "$count" -gt 0 ]; then
    opstat diff "history/$count.json" tonight -w 1 --apart --gate -o comment.md
fi
