//! Augments, trains the bi-GRU and scores new people, on synthetic data.

use avc_augment::Augmenter;
use avc_datasets::{Part, Samples, synthetic};
use avc_experiments::Evaluation;
use avc_models::{Model, Network, Trainer, Training};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let seed = 0;
    let data = synthetic::clips(20, 3, 200, seed);
    let split = data.split(None, seed)?;
    let mut clips = data.samples().part(&split, Part::Train).clips().to_vec();

    // Blend the clips whose labels are rare with similar ones.
    let plan = Augmenter::paper(seed).plan(&clips)?;
    println!("Synthetic data: {} training clips and {} blends", clips.len(), plan.recipes().len());
    println!("{}\n", plan.balance(&clips)?);
    let blends = plan.clips(&clips).collect::<Result<Vec<_>, _>>()?;
    clips.extend(blends);

    let mut training = Training::bigru();
    training.epochs = 8;
    let model = Model::new(Network::bigru(), data.schema().clone(), seed)?;
    let trained = Trainer::new(model, training, Samples::Clips(clips))?
        .validation(data.samples().part(&split, Part::Validation))?
        .run(|epoch| println!("epoch {}: loss {:.3}", epoch.number, epoch.loss))?;

    let unseen = data.filter(|origin| split.part_of(origin) == Some(Part::Test));
    println!("\nNew people, with the weights of epoch {}:", trained.kept_epoch);
    println!("{}", Evaluation::of(&trained.model, &unseen)?.scorecard());
    Ok(())
}
