# distutils: extra_compile_args = -O3
"""The parser's loops: the words that it sees, its encoder's layers, and its transitions."""

from libc.math cimport sqrtf
from libc.stdint cimport int8_t, int64_t, uint8_t
from libc.string cimport memset

from ._columns cimport start_of

import numpy as np

cdef enum:
    SHIFT, REDUCE, LEFT, RIGHT, BREAK, N_MOVES

cdef enum:
    N_FEATURES = 8
    LANES = 8


def choose_words(list words, const int64_t[::1] marks, const int64_t[::1] wanted):
    """Return the words that are no spaces, their marks, and each token's stand-in.

    marks: 1 where a sentence starts, -1 where none does, or else 0.
    wanted: Keep only the sentences with one of these ascending tokens; or None.
    A stand-in is a kept word of the sentence, the one before if any; or else its first token.
    """
    cdef Py_ssize_t size = len(words), first = 0, n_kept = 0, passed = 0, end, token, opening
    if len(marks) != size:
        raise ValueError("Each word needs a mark.")
    result = np.empty((3, size), np.int64)
    cdef int64_t[:, ::1] found = result
    cdef int64_t* kept = &found[0, 0]
    cdef int64_t* own_marks = &found[1, 0]
    cdef int64_t* stand_ins = &found[2, 0]
    cdef bint is_wanted
    cdef str word
    while first < size:
        end, opening, is_wanted = first + 1, n_kept, wanted is None
        while end < size and marks[end] != 1:
            end += 1
        while wanted is not None and passed < len(wanted) and wanted[passed] < end:
            is_wanted, passed = True, passed + 1
        for token in range(first, end):
            word = <str?>words[token]
            if is_wanted and word and not (word[0].isspace() and word.isspace()):
                kept[n_kept], own_marks[n_kept] = token, marks[token] if n_kept > opening else 1
                n_kept += 1
            stand_ins[token] = kept[n_kept - 1] if n_kept > opening else first
        if n_kept > opening:
            for token in range(first, kept[opening]):
                stand_ins[token] = kept[opening]
        first = end
    return result[0, :n_kept], result[1, :n_kept], result[2]


def normalized_maxout(
    const float[:, :, ::1] pieces,
    const float[:, ::1] bias,
    const float[::1] scale,
    const float[::1] shift,
):
    """Thinc's Maxout and LayerNorm. pieces: [unit, piece, word], without the bias."""
    cdef Py_ssize_t units = len(pieces), size = pieces.shape[2], unit, piece, i
    if not (units == len(bias) == len(scale) == len(shift) and 0 < pieces.shape[1] == bias.shape[1]):
        raise ValueError("The encoder's layers do not fit each other.")
    result = np.empty((units + 2, size), np.float32)
    cdef float* first = <float*>start_of(result)
    cdef float* mean = first + units * size
    cdef float* spread = mean + size
    cdef float* best
    cdef const float* own
    cdef float a, b
    memset(mean, 0, 2 * size * sizeof(float))
    for unit in range(units):
        best, own, a = first + unit * size, &pieces[unit, 0, 0], bias[unit, 0]
        for i in range(size):
            best[i] = own[i] + a
        for piece in range(1, pieces.shape[1]):
            own, a = &pieces[unit, piece, 0], bias[unit, piece]
            for i in range(size):
                best[i] = max(best[i], own[i] + a)
        for i in range(size):
            mean[i] += best[i]
    for i in range(size):
        mean[i] /= units
    for unit in range(units):
        best = first + unit * size
        for i in range(size):
            spread[i] += (best[i] - mean[i]) * (best[i] - mean[i])
    for i in range(size):
        spread[i] = 1 / sqrtf(spread[i] / units + 1e-8)
    for unit in range(units):
        best, a, b = first + unit * size, scale[unit], shift[unit]
        for i in range(size):
            best[i] = (best[i] - mean[i]) * spread[i] * a + b
    return result[:units]


cdef struct Word:
    int head, action, left, right, sibling  # the latest children, and the right one before it
    bint is_unshifted


cdef class Transitions:
    """spaCy's arc-eager moves and their scores, without its objects for each state and arc.

    moves: For each action, its place in "SDLRB".
    padding, bias: Of the hidden layer, by feature and then by unit and piece.
    weights, offsets: Of the output layer, by unit and then by action.
    """

    cdef const int8_t[::1] moves
    cdef const float[:, ::1] padding
    cdef const float[::1] bias
    cdef float[:, ::1] weights
    cdef float[::1] offsets, sums, hidden, scores

    def __init__(self, moves, padding, bias, weights, offsets):
        units, actions = weights.shape
        if not (
            padding.shape == (N_FEATURES, len(bias))
            and len(bias) % units == 0
            and len(moves) == len(offsets) == actions
            and 0 <= moves.min() <= moves.max() < N_MOVES
        ):
            raise ValueError("The parser's layers do not fit each other.")
        self.moves, self.padding, self.bias = moves, padding, bias
        # Whole lanes let the compiler use vector instructions.
        padded = np.zeros((units + 1, (actions + LANES - 1) // LANES * LANES), np.float32)
        padded[:units, :actions], padded[units, :actions] = weights, offsets
        self.weights, self.offsets = padded[:units], padded[units]
        self.sums, self.hidden = np.empty_like(bias), np.empty(units, np.float32)
        self.scores = np.empty_like(padded[units])

    def parse(self, const float[:, ::1] features, int64_t[::1] marks, int size):
        """Return the heads of the first `size` words, and the actions that chose them, or -1.

        They end a sentence. The rest, at most two, are only looked at.
        features: What each word adds to the hidden layer as each feature of a state.
        marks: As for `choose_words`. They gain the starts that the parser finds.
        """
        cdef int total = len(marks), width = len(self.bias)
        if not (
            0 < size <= total == len(features)
            and features.shape[1] == N_FEATURES * width
            and (size == total or marks[size] == 1)
        ):
            raise ValueError("The words do not fit the parser.")
        cdef uint8_t[::1] space = np.empty(total * (sizeof(Word) + 2 * sizeof(int)), np.uint8)
        cdef Word* words = <Word*>&space[0]
        cdef int* stack = <int*>(words + total)
        cdef int* buffer = stack + total  # its front is last
        cdef int depth = 0, waiting = total, i, b0, b1, s0, action
        cdef bint is_inside
        cdef bint[N_MOVES] is_valid
        cdef int[N_FEATURES] context
        cdef const float* parts[N_FEATURES]
        for i in range(total):
            words[i], buffer[i] = Word(-1, -1, -1, -1, -1, False), total - 1 - i
        while depth or waiting > total - size:
            b0 = context[0] = below(buffer, waiting, 0)
            b1 = context[1] = below(buffer, waiting, 1)
            s0 = context[2] = below(stack, depth, 0)
            context[3], context[4] = below(stack, depth, 1), below(stack, depth, 2)
            context[5] = words[b0].left if waiting else -1
            context[6] = words[s0].left if depth else -1
            context[7] = words[s0].right if depth else -1
            is_inside = depth and waiting and marks[b0] != 1
            is_valid[SHIFT] = not depth or (is_inside and waiting > 1 and not words[b0].is_unshifted)
            is_valid[REDUCE] = depth and not (waiting and depth == 1 and marks[b0] == -1)
            is_valid[LEFT] = is_valid[RIGHT] = is_inside
            is_valid[BREAK] = waiting > 1 and b1 == b0 + 1 and marks[b1] == 0
            if is_inside or is_valid[BREAK]:
                for i in range(N_FEATURES):
                    parts[i] = &features[context[i], i * width] if context[i] >= 0 else &self.padding[i, 0]
                action = self._best(parts, is_valid)
                if action < 0:
                    break
                move = self.moves[action]
            else:
                move = REDUCE if depth else SHIFT
            if move == BREAK:
                marks[b1] = 1
            elif move == SHIFT or move == RIGHT:
                if move == RIGHT:
                    words[b0].head, words[b0].action = s0, action
                    words[b0].sibling, words[s0].right = words[s0].right, b0
                stack[depth], depth, waiting = b0, depth + 1, waiting - 1
            else:
                depth -= 1
                if move == LEFT:
                    if words[s0].head >= 0:
                        words[words[s0].head].right = words[s0].sibling
                    words[s0].head, words[s0].action = b0, action
                    words[b0].left, words[b0].is_unshifted = s0, False
                elif depth and words[s0].head < 0:
                    buffer[waiting], waiting, words[s0].is_unshifted = s0, waiting + 1, True
        result = np.empty((2, size), np.int64)
        cdef int64_t[:, ::1] found = result
        for i in range(size):
            found[0, i], found[1, i] = words[i].head - i if words[i].head >= 0 else 0, words[i].action
        return result

    cdef int _best(self, const float** parts, const bint* is_valid) noexcept:
        cdef Py_ssize_t width = len(self.bias), units = len(self.hidden), action, best = -1
        add_up(&self.sums[0], parts, &self.bias[0], width)
        maxout(&self.hidden[0], &self.sums[0], units, width // units)
        affine(&self.scores[0], &self.hidden[0], &self.weights[0, 0], &self.offsets[0], units, len(self.scores))
        for action in range(len(self.moves)):
            if is_valid[self.moves[action]] and (best < 0 or self.scores[action] > self.scores[best]):
                best = action
        return best


cdef inline int below(const int* pile, int height, int place) noexcept:
    return pile[height - 1 - place] if place < height else -1


cdef inline void add_up(float* sums, const float** parts, const float* bias, Py_ssize_t width) noexcept:
    cdef const float* a = parts[0]
    cdef const float* b = parts[1]
    cdef const float* c = parts[2]
    cdef const float* d = parts[3]
    cdef Py_ssize_t i
    for i in range(width):
        sums[i] = a[i] + b[i] + c[i] + d[i]
    a, b, c, d = parts[4], parts[5], parts[6], parts[7]
    for i in range(width):
        sums[i] = sums[i] + a[i] + b[i] + c[i] + d[i] + bias[i]


cdef inline void maxout(float* hidden, const float* sums, Py_ssize_t units, Py_ssize_t pieces) noexcept:
    cdef Py_ssize_t unit, piece
    for unit in range(units):
        hidden[unit] = sums[unit * pieces]
    for piece in range(1, pieces):
        for unit in range(units):
            hidden[unit] = max(hidden[unit], sums[unit * pieces + piece])


cdef inline void affine(
    float* scores, const float* hidden, const float* weights, const float* offsets,
    Py_ssize_t units, Py_ssize_t width,
) noexcept:
    """Four units a pass, as one would spend the time on loading and storing the scores."""
    cdef Py_ssize_t unit = 0, i
    cdef const float* row
    cdef float a, b, c, d
    for i in range(width):
        scores[i] = offsets[i]
    while unit + 4 <= units:
        row, a, b, c, d = weights + unit * width, hidden[unit], hidden[unit + 1], hidden[unit + 2], hidden[unit + 3]
        for i in range(width):
            scores[i] += (a * row[i] + b * row[width + i]) + (c * row[2 * width + i] + d * row[3 * width + i])
        unit += 4
    for unit in range(units - units % 4, units):
        for i in range(width):
            scores[i] += hidden[unit] * weights[unit * width + i]
