"""Whether two versions play the same.

`verdict` goes through what has changed from the bottom up. For each `subject` it lets `search` try `situations`, in
which `compare` decides the matter exactly; `proof` covers all situations by a shorter road, and `witness` turns a
difference, once `tidy` has been over it, into words that anyone can run (`cases`) and chances (`shifts`).
"""
