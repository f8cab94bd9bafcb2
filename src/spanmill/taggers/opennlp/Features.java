import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import opennlp.tools.namefind.DefaultNameContextGenerator;
import opennlp.tools.namefind.NameContextGenerator;
import opennlp.tools.namefind.TokenNameFinderModel;
import opennlp.tools.util.featuregen.*;

/** OpenNLP's default features, with those of one word made once instead of five times at each use. */
final class Features {
    private static final String[] PROBE = {"The", "U.N.", "met", "on", "12", "May", "."};

    /** For one thread. Where a release of OpenNLP has other defaults, this is the model's own generator. */
    static NameContextGenerator of(TokenNameFinderModel model) {
        NameContextGenerator own = model.getFactory().createContextGenerator();
        NameContextGenerator quick = new DefaultNameContextGenerator(
                new Window(new TokenClassFeatureGenerator(true)),
                new Window(new TokenFeatureGenerator()),
                new OutcomePriorFeatureGenerator(),
                new PreviousMapFeatureGenerator(),
                new BigramNameFeatureGenerator(),
                new SentenceFeatureGenerator(true, false));
        for (int i = 0; i < PROBE.length; i++) {
            if (!Arrays.equals(own.getContext(i, PROBE, null, null), quick.getContext(i, PROBE, null, null))) {
                return own;
            }
        }
        return quick;
    }

    private static final class Window implements AdaptiveFeatureGenerator {
        private static final int[] OFFSETS = {0, -1, -2, 1, 2};
        private static final String[] PREFIXES = {"", "p1", "p2", "n1", "n2"};
        private static final int WORDS_REMEMBERED = 50_000;

        private final AdaptiveFeatureGenerator ofWord;
        private final Map<String, String[][]> known = new HashMap<>();

        Window(AdaptiveFeatureGenerator ofWord) {
            this.ofWord = ofWord;
        }

        @Override
        public void createFeatures(List<String> features, String[] tokens, int index, String[] history) {
            if (known.size() > WORDS_REMEMBERED) {
                known.clear();
            }
            for (int place = 0; place < OFFSETS.length; place++) {
                int i = index + OFFSETS[place];
                if (0 <= i && i < tokens.length) {
                    for (String feature : known.computeIfAbsent(tokens[i], this::atEachPlace)[place]) {
                        features.add(feature);
                    }
                }
            }
        }

        private String[][] atEachPlace(String word) {
            List<String> plain = new ArrayList<>();
            ofWord.createFeatures(plain, new String[] {word}, 0, null);
            String[][] prefixed = new String[PREFIXES.length][plain.size()];
            for (int place = 0; place < PREFIXES.length; place++) {
                for (int i = 0; i < plain.size(); i++) {
                    prefixed[place][i] = PREFIXES[place].concat(plain.get(i));
                }
            }
            return prefixed;
        }
    }
}
