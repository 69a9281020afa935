// Tells of each time that the stage is drawn, before it is.

import Clutter from 'gi://Clutter';
import GObject from 'gi://GObject';

// Draws nothing. A stream's frame is drawn apart from the display's, and the stage sends no signal for it.
const Witness = GObject.registerClass({GTypeName: 'DaimonWitness'}, class extends Clutter.Actor {
    vfunc_paint() {
        this.onPaint();
    }
});

// `painting` gets the display's view, or null for a copy. Returns a function that ends the watch.
export function watchPainting(painting) {
    const {stage} = global;
    let told = false;
    const signals = [
        stage.connect('before-paint', (_, view) => {
            told = true;
            painting(view);
        }),
        stage.connect('after-update', () => {
            told = false;
        }),
    ];
    const witness = new Witness();
    witness.onPaint = () => told || painting(null);
    witness.add_constraint(new Clutter.BindConstraint({source: stage, coordinate: Clutter.BindCoordinate.SIZE}));
    // Drawn first, since reading the scene brings the layout up to date.
    stage.insert_child_below(witness, null);
    return () => {
        signals.forEach(signal => stage.disconnect(signal));
        witness.destroy();
    };
}
