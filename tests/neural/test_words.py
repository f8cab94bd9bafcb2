import numpy as np
import pytest
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from torch import nn

from spanmill import Sentence
from spanmill.neural.words.bytes import Bytes
from spanmill.neural.words.characters import Alphabet, CharacterCnn, CharacterLstm
from spanmill.neural.words.context import Convolution, GraphConvolution, Recurrent
from spanmill.neural.words.lexicon import Lexicon
from spanmill.neural.words.sparse import OneHot, TfIdf
from spanmill.neural.words.text import Text

SENTENCES = [Sentence(line.split()) for line in ("the cat saw the dög", "", "a cat", "the dög ran off home")]
TEXT, LEXICON = Text.of(SENTENCES), Lexicon.of(SENTENCES)
ROWS = TEXT.rows(np.array([3, 2, 0]), width=7)


@pytest.mark.parametrize("kind", [nn.LSTM, nn.GRU])
def test_two_directions_equal_torchs_own_on_unpadded_sentences(kind):
    ours, theirs, vectors = Recurrent(kind, 3, 4), kind(3, 4, bidirectional=True), torch.randn(3, 7, 3)
    reverse = {f"{name}_reverse": weight for name, weight in ours.back.state_dict().items()}
    theirs.load_state_dict(ours.forth.state_dict() | reverse)
    for found, given, length in zip(ours(vectors, ROWS), vectors, ROWS.lengths):
        torch.testing.assert_close(found[:length], theirs(given[:length])[0])


def test_padding_does_not_reach_a_convolutions_words():
    layer, vectors = Convolution(3, 4), torch.randn(3, 7, 3)
    torch.testing.assert_close(
        layer(vectors, ROWS)[1, :2], layer(vectors[1:2, :2], TEXT.rows(np.array([2])))[0]
    )


@pytest.mark.parametrize("heads", [None, np.array([1, 2, -1, 4, 2, 1, -1, 1, 2, -1, 2, 2])])
def test_a_graph_convolution_equals_products_with_the_adjacency_matrix(heads):
    layer, vectors = GraphConvolution(3, 4), torch.randn(2, 6, 3)
    found = layer(vectors, Text.of(SENTENCES, heads).rows(np.array([2, 3]), width=6))[1, :5]
    up = torch.tensor(
        [[float(head == i) for i in range(5)] for head in (range(-1, 4) if heads is None else heads[7:])]
    )
    words, down = vectors[1, :5], up.T / up.sum(dim=0).clamp(min=1)[:, None]
    torch.testing.assert_close(
        found, layer.linear(torch.cat([words, up @ words, down @ words], dim=1)).relu()
    )


def test_tf_idf_equals_scikit_learns_in_the_one_hot_column():
    oracle = TfidfVectorizer(analyzer=lambda sentence: sentence.tokens, norm=None)
    weights = oracle.fit_transform(SENTENCES)
    expected = [weights[i, oracle.vocabulary_[word]] for i, s in enumerate(SENTENCES) for word in s.tokens]
    hot, found = (kind(LEXICON).read(TEXT, 1)(np.arange(12)[None])[0] for kind in (OneHot, TfIdf))
    assert hot.argmax(dim=1).tolist() == [0, 1, 3, 0, 2, 3, 1, 0, 2, 3, 3, 3]
    np.testing.assert_allclose(found, hot.numpy() * np.array(expected)[:, None], rtol=1e-6)


@pytest.mark.parametrize("kind", [CharacterCnn, CharacterLstm, Bytes])
def test_training_and_tagging_see_the_same_vectors(kind):
    part = Bytes(4, 3) if kind is Bytes else kind(Alphabet.of_letters(LEXICON), 6)
    for module in part.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0
    in_training = part.train().read(TEXT, 1)(ROWS.tokens)
    torch.testing.assert_close(in_training, part.eval().read(TEXT, 1)(ROWS.tokens))
    assert not torch.allclose(in_training[0, 0], in_training[0, 1])


def test_a_word_is_encoded_once_however_often_it_occurs():
    part, encoded = CharacterCnn(Alphabet.of_letters(LEXICON), 6), []
    part.register_forward_hook(lambda _, given, vectors: encoded.append(len(vectors)))
    text = Text.of(SENTENCES[:1] * 200)
    assert part.read(text, 1)(text.rows(np.arange(200)).tokens).shape == (200, 5, 6)
    assert sum(encoded) < 50
